package biota_test

import (
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/biota/biota"

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	if runtime.GOOS == "js" || testing.Short() {
		t.Skip("it runs the go command")
	}
	out, err := exec.Command("go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// importsOf returns the packages outside the standard library that pkg compiles.
func importsOf(t *testing.T, pkg string) []string {
	return strings.Fields(goTool(t, "list", "-deps", "-f", "{{if and .DepOnly (not .Standard)}}{{.ImportPath}}{{end}}", pkg))
}

func TestTheRootPackageCompilesOnlyItsHashBesideItself(t *testing.T) {
	for _, pkg := range importsOf(t, ".") {
		// The last two are how the hash finds the processor's features.
		allowed := []string{module + "/internal/blocks", module + "/internal/browser", module + "/internal/graph", module + "/internal/plan", module + "/internal/view", module + "/internal/store", module + "/internal/fileerr", "github.com/zeebo/xxh3", "github.com/klauspost/cpuid/v2", "golang.org/x/sys/cpu"}
		if !slices.Contains(allowed, pkg) {
			t.Errorf("the root package compiles %s", pkg)
		}
	}
	equalSlices(t, importsOf(t, "./ptr"))
	equalSlices(t, importsOf(t, "./fixed"))
}

func TestPlayCompilesNoEngineAndNothingThatAGameOptsInto(t *testing.T) {
	for pkg, unwanted := range map[string][]string{
		"./play":            {"ebiten", module + "/inspect", module + "/replica", "pion"},
		"./play/ebitengine": {module + "/inspect", module + "/replica", "pion"},
	} {
		for _, imported := range importsOf(t, pkg) {
			if slices.ContainsFunc(unwanted, func(part string) bool { return strings.Contains(imported, part) }) {
				t.Errorf("%s compiles %s", pkg, imported)
			}
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	layers := [][]string{
		{"ptr", "fixed", "transport interface"}, {"internal"}, {""}, {"internal/bridge"}, {"save", "sim", "space"}, {"replay"}, {"rollback", "replica", "transport"}, {"lobby"},
		{"inspect", "vet", "biotatest"}, {"play"}, {"cmd", "bench", "docs"},
	}
	layerOf := func(pkg string) int {
		folder := strings.TrimPrefix(strings.TrimPrefix(pkg, module), "/")
		if folder == "transport" {
			folder = "transport interface" // it imports nothing, unlike the packages under it
		} else if folder != "internal/bridge" {
			folder, _, _ = strings.Cut(folder, "/")
		}
		layer := slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, folder) })
		if layer < 0 {
			t.Fatalf("%s is in no layer", pkg)
		}
		return layer
	}
	for line := range strings.Lines(goTool(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		pkgs := strings.Fields(line)
		for _, imported := range pkgs[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) > layerOf(pkgs[0]) {
				t.Errorf("%s imports %s, which is above it", pkgs[0], imported)
			}
		}
	}
}

// The compiler's inliner has rules that a small edit can break without a word,
// and the lookups and loops then run several times slower.
func TestHotPathsInlineIntoTheGame(t *testing.T) {
	allowed := map[string][]string{
		"read":  {},
		"write": {"store.beforeWrite["},
		"cell":  {},
		"loop":  {"(*Table).Cursor", "(*Cursor).NextObjects"},
		"spans": {"(*Table).Cursor", "(*Cursor).NextSpans"},
	}
	function, seen := "", 0
	for line := range strings.Lines(goTool(t, "build", "-gcflags=-S", "./testdata/inlining")) {
		if name, _, ok := strings.Cut(line, " STEXT"); ok {
			if function = strings.TrimPrefix(name, module+"/testdata/inlining."); allowed[function] != nil {
				seen++
			}
		}
		_, callee, ok := strings.Cut(strings.TrimSpace(line), "\tCALL\t")
		if !ok || allowed[function] == nil || strings.HasPrefix(callee, "runtime.panic") || strings.HasPrefix(callee, "runtime.gopanic") || strings.HasPrefix(callee, "runtime.morestack") || strings.HasPrefix(callee, "runtime.duff") {
			continue
		}
		if !slices.ContainsFunc(allowed[function], func(name string) bool { return strings.Contains(callee, name) }) {
			t.Errorf("%s calls %s", function, callee)
		}
	}
	equal(t, seen, len(allowed))
}
