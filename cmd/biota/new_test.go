package main

import (
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

// inFolderBesideAClone moves to a new folder that holds "my biota", which has all that new reads.
func inFolderBesideAClone(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "my biota", "play", "ebitengine"), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile("../../" + name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "my biota", name), text, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
}

func runNew(t *testing.T, args ...string) (code int, said string) {
	var out strings.Builder
	code = run(t.Context(), append([]string{"new"}, args...), &out, &out)
	return code, out.String()
}

func TestNewGameHasItsOwnNameThroughout(t *testing.T) {
	inFolderBesideAClone(t)
	const dir = "games/comet Chase"
	if code, said := runNew(t, dir, "--biota", "my biota"); code != 0 {
		t.Fatalf("exit %d: %s", code, said)
	}
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range files {
		if strings.Contains(strings.ToLower(text), "stardust") {
			t.Errorf("%s still names the template", path)
		}
		if tidy, err := format.Source([]byte(text)); strings.HasSuffix(path, ".go") && string(tidy) != text {
			t.Errorf("%s is not formatted (%v)", path, err)
		}
	}
	for path, want := range map[string]string{
		"main.go": `"example.com/comet-chase/rules"`, "rules/state.go": `"comet-chase"`, "rules/rules_test.go": "SyncTest",
		"web/index.html": "<title>Comet Chase</title>", "README.md": "# Comet Chase",
	} {
		if !strings.Contains(files[path], want) {
			t.Errorf("%s lacks %s", path, want)
		}
	}
	if mod, err := modfile.Parse("go.mod", []byte(files["go.mod"]), nil); err != nil || mod.Replace[0].New.Path != "../../my biota" {
		t.Errorf("go.mod does not lead to the clone (%v):\n%s", err, files["go.mod"])
	}

	_, code, _ := strings.Cut(files["main.go"], "\n)\n")
	lines := 0
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			lines++
		}
	}
	if lines == 0 || lines > 30 {
		t.Errorf("main.go has %d lines of code after its imports, want up to 30", lines)
	}
}

func TestNewRefusesBadInputAndWritesNothing(t *testing.T) {
	inFolderBesideAClone(t)
	if err := os.WriteFile("go.mod", []byte("module other\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"add --biota PATH":            {"game"},
		"is not empty":                {"my biota", "--biota", "my biota"},
		"name a new or empty folder":  {"go.mod", "--biota", "my biota"},
		"nowhere is not a clone":      {"game", "--biota", "nowhere"},
		`its module is "other"`:       {"game", "--biota", "."},
		`"<b>" cannot be a game's`:    {"<b>", "--biota", "my biota"},
		"with a letter first":         {"2048", "--biota", "my biota"},
		"own folders use it":          {"game", "--name", "v2", "--biota", "my biota"},
		`"con" cannot be a game's na`: {"con", "--biota", "my biota"},
	} {
		if code, said := runNew(t, args...); code != 2 || !strings.Contains(said, want) {
			t.Errorf("%q: exit %d and %q, want 2 and %q", args, code, said, want)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the folder now holds %v", entries)
	}
	if code, said := runNew(t, "2048", "--name", "Twenty", "--biota", "my biota"); code != 0 {
		t.Errorf("--name did not help: %s", said)
	}
}
