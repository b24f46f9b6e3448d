package vet

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
)

// The module in testdata/game imports the real library. A comment that ends in
// "// want" and quoted patterns lists the findings on its line, and every other
// line must have none. It is loaded once, which is most of the tests' cost.
var gamePackages = sync.OnceValues(func() ([]*packages.Package, error) {
	return load(context.Background(), Config{Dir: "testdata/game", Tests: true}, []string{"./..."})
})

var gameFindings = sync.OnceValues(func() ([]Finding, error) {
	pkgs, err := gamePackages()
	if err != nil {
		return nil, err
	}
	return analyze(pkgs)
})

// useWorkspace has the go command use testdata's workspace, whatever GOWORK says.
func useWorkspace(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("this test runs the go command:", err)
	}
	t.Setenv("GOWORK", "")
}

var quoted = regexp.MustCompile("`([^`]*)`")

// expect compares the findings in some of the game's folders with its comments.
func expect(t *testing.T, dirs ...string) (found []Finding) {
	t.Helper()
	useWorkspace(t)
	all, err := gameFindings()
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range dirs {
		dir, _ = filepath.Abs(filepath.Join("testdata", "game", dir))
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".go") {
				inFile := slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.Pos.Filename != path })
				found = append(found, inFile...)
				return expectInFile(t, path, inFile)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func expectInFile(t *testing.T, path string, found []Finding) error {
	t.Helper()
	source, err := os.ReadFile(path)
	for i, line := range strings.Split(string(source), "\n") {
		_, wants, _ := strings.Cut(line, "// want")
		for _, want := range quoted.FindAllStringSubmatch(wants, -1) {
			pattern := regexp.MustCompile(want[1])
			if at := slices.IndexFunc(found, func(f Finding) bool { return f.Pos.Line == i+1 && pattern.MatchString(f.Message) }); at >= 0 {
				found = slices.Delete(found, at, at+1)
			} else {
				t.Errorf("%s:%d: nothing matches %s", path, i+1, want[0])
			}
		}
	}
	for _, f := range found {
		t.Errorf("unexpected: %v", f)
	}
	return err
}

func expectFrom(t *testing.T, check, dir string) {
	t.Helper()
	found := expect(t, dir)
	if len(found) == 0 || slices.ContainsFunc(found, func(f Finding) bool { return f.Check != check }) {
		t.Errorf("%s should have findings, all from %s: %v", dir, check, found)
	}
}

func TestOnlyWritesThroughReadAreReported(t *testing.T)     { expectFrom(t, readonlyName, "readonly") }
func TestOnlyPointersPastABoundaryAreReported(t *testing.T) { expectFrom(t, keptName, "kept") }
func TestOnlyRefusedTypeArgumentsAreReported(t *testing.T)  { expectFrom(t, typeargName, "typearg") }
func TestOnlyHazardsThatLogicReachesAreReported(t *testing.T) {
	expectFrom(t, determinismName, "logic")
}
func TestOnlyUnregisteredValuesThatReachTheStateAreReported(t *testing.T) {
	expectFrom(t, typeargName, "values")
}
func TestOnlySkippedFieldsThatALoadLosesAreReported(t *testing.T) {
	expectFrom(t, determinismName, "skipped")
}
func TestOnlyEndingTheStepsOwnWorldIsReported(t *testing.T) { expectFrom(t, determinismName, "reset") }
func TestWhatPlayRunsOnEveryPeerIsGameLogic(t *testing.T)   { expectFrom(t, determinismName, "menu") }
func TestOnlyWhatDependsOnTheMachineIsReported(t *testing.T) {
	expectFrom(t, determinismName, "machine")
}
func TestOnlyFieldsWithUnstableChecksumsAreReported(t *testing.T) {
	expectFrom(t, determinismName, "unstable")
}
func TestOnlyLogicThatChangesACatalogIsReported(t *testing.T) {
	expectFrom(t, determinismName, "catalog")
}
func TestOnlyCopiesThatStayInUseAreReported(t *testing.T) { expectFrom(t, copyName, "copies") }
func TestOnlyContainersChangedThroughReadAreReported(t *testing.T) {
	expectFrom(t, readonlyName, "containers")
}
func TestIndexFunctionsAndParallelLoopsAreGameLogic(t *testing.T) {
	expectFrom(t, determinismName, "index")
}
func TestOnlyLeakedOrReleasedOwnersAreReported(t *testing.T)    { expectFrom(t, ownerName, "owner") }
func TestOnlyACommentWithAReasonSilences(t *testing.T)          { expect(t, "ignore") }
func TestAProgramReportsOnlyWhatItsPackagesMissed(t *testing.T) { expect(t, "app") }

func TestLibrariesGetNoFindingsForWhatTheirCallersDo(t *testing.T) {
	expect(t, "ai", "assets", "mod", "model", "pets")
}
