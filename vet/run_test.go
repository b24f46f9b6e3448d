package vet

import (
	"context"
	"errors"
	"go/version"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestTestFilesAreCheckedOnlyOnRequestAndNothingTwice(t *testing.T) {
	useWorkspace(t)
	dir := t.TempDir()
	for name, content := range map[string]string{
		"go.mod":    "module game\n\ngo 1.26.0\n",
		"a.go":      "package game\n\n//biota:ignore\n",
		"a_test.go": "package game\n\n//biota:ignore\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for tests, want := range map[bool]string{false: "a.go", true: "a.go a_test.go"} {
		found, err := Run(t.Context(), Config{Dir: dir, Tests: tests}, ".")
		var files []string
		for _, f := range found {
			files = append(files, filepath.Base(f.Pos.Filename))
		}
		if got := strings.Join(files, " "); err != nil || got != want {
			t.Errorf("with Tests %v: findings in %q and error %v, want them in %q", tests, got, err, want)
		}
	}
}

func TestAGoThatIsTooNewIsNamedWithTheRemedy(t *testing.T) {
	useWorkspace(t)
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module game\n\ngo 1.26.0\n", "a.go": "package game\n\nvar _ = missing\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	real := builtWith
	defer func() { builtWith = real }()
	for built, want := range map[string]string{
		"go1.25.3 X:greenteagc":    "built with go1.25.3: rebuild it with that Go, as in \"GOTOOLCHAIN=" + strings.Fields(real)[0] + " go install",
		version.Lang(real) + "rc1": "undefined: missing",
		"go1.999.0":                "undefined: missing",
		"devel +abc":               "undefined: missing",
	} {
		builtWith = built
		if _, err := Run(t.Context(), Config{Dir: dir}, "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("built with %s, the error is %v, want %q", built, err, want)
		}
	}
}

func TestOnlyTheStandardLibraryMayUseANewerLanguage(t *testing.T) {
	const tooNew = "generic method requires go1.27 or later"
	for _, c := range []struct {
		path, message string
		module        *packages.Module
		accepted      bool
	}{
		{"math/rand/v2", tooNew, nil, true},
		{"math/rand/v2", "undefined: x", nil, false},
		{"game/ai", tooNew, &packages.Module{Path: "game"}, false},
	} {
		dep := &packages.Package{PkgPath: c.path, Module: c.module, IllTyped: true, Errors: []packages.Error{{Msg: c.message, Kind: packages.TypeError}}}
		game := &packages.Package{PkgPath: "game", Module: &packages.Module{Path: "game"}, IllTyped: true, Imports: map[string]*packages.Package{c.path: dep}}
		acceptNewerStandardLibrary([]*packages.Package{game})
		if (len(dep.Errors) == 0) != c.accepted || game.IllTyped == c.accepted {
			t.Errorf("%q in %s leaves the errors %v, and IllTyped %v in its importer", c.message, c.path, dep.Errors, game.IllTyped)
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	useWorkspace(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Config{Dir: "testdata/game"}, "./..."); !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
}
