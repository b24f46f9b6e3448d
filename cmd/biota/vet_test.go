package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// vetModule makes the current directory a module that holds files and imports this checkout.
func vetModule(t *testing.T, files map[string]string) {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "")
	files["go.mod"] = "module game\n\ngo 1.26.0\n"
	files["go.work"] = fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", root)
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestVetExitCodesAndStreams(t *testing.T) {
	const fault = "\n\n//biota:ignore\nvar _ int\n"
	vetModule(t, map[string]string{
		"main.go":           "package main\n\nfunc main() {}\n",
		"faulty/faulty.go":  "package faulty" + fault,
		"tagged/tagged.go":  "package tagged\n",
		"tagged/extra.go":   "//go:build extra\n\npackage tagged" + fault,
		"broken/broken.go":  "package broken\n\nvar _ = missing\n",
		"nothing/README.md": "",
	})
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"", 0, "", ""},
		{"./faulty", 1, filepath.Join("faulty", "faulty.go") + ":3:1: biota:ignore gives no reason", ""},
		{"./tagged", 0, "", ""},
		{"--tags extra ./tagged", 1, filepath.Join("tagged", "extra.go") + ":5:1:", ""},
		{"./...", 2, "", "undefined: missing"},
		{"./absent", 2, "", "absent"},
		{"./nothing/...", 2, "", "no packages match"},
		{"--bogus", 2, "", "unknown flag"},
	} {
		var stdout, stderr bytes.Buffer
		code := run(t.Context(), strings.Fields("vet "+c.args), &stdout, &stderr)
		if code != c.code || !strings.HasPrefix(stdout.String(), c.stdout) || !strings.Contains(stderr.String(), c.stderr) ||
			(c.stdout == "") != (stdout.Len() == 0) || (c.stderr == "") != (stderr.Len() == 0) {
			t.Errorf("biota vet %s: exit %d, stdout %q, stderr %q; want %+v", c.args, code, &stdout, &stderr, c)
		}
	}
}

func TestOnlyGoVetGetsTheVetTool(t *testing.T) {
	for args, want := range map[string]bool{
		"-V=full": true, "-flags": true, "b001/vet.cfg": true, "-json -owner b001/vet.cfg": true,
		"": false, "vet ./...": false, "show vet.cfg": false, "--help": false,
	} {
		if got := calledByGoVet(strings.Fields(args)); got != want {
			t.Errorf("calledByGoVet(%q) = %v", args, got)
		}
	}
}

// Under go vet each package is checked by a process of its own, so this shows
// that what one learns reaches the next, and the next but one.
func TestGoVetFindsAFaultTwoPackagesAwayBehindAnInterface(t *testing.T) {
	// The test binary is the tool too: it has the same init.
	tool, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	vetModule(t, map[string]string{
		"clock/clock.go": "package clock\n\nimport \"time\"\n\nfunc Second() int { return time.Now().Second() }\n",
		"ai/ai.go": `package ai

import "game/clock"

type Brain interface{ Think() int }

type hasty struct{}

func (hasty) Think() int { return clock.Second() }

func New() Brain { return hasty{} }
`,
		"game.go": `package game

import (
	"game/ai"

	"github.com/biota/biota"
)

type Critter struct{ Brain ai.Brain }

func (c *Critter) OnCreate(*biota.World, biota.ID) { c.Brain.Think() }
`,
	})
	out, err := exec.CommandContext(t.Context(), "go", "vet", "-vettool="+tool, "./...").CombinedOutput()
	const want = "game.go:11:54: this leads to clock/clock.go:5:28, where time.Now reads the wall clock"
	if err == nil || strings.Count(string(out), "wall clock") != 1 || !strings.Contains(string(out), want) {
		t.Errorf("go vet gave %v and\n%s\nwant a failure with %q", err, out, want)
	}
}
