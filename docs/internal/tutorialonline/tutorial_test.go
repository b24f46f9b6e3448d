// Package tutorialonline tests the second tutorial, by making its changes to the game of biota new.
package tutorialonline

import (
	"flag"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// scripts/check-new gives this, and then builds, tests and plays what has become of the game.
var gameDir = flag.String("game", "", "change the new game in `FOLDER`, and not a copy of the template")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sides returns the lines of a diff as they were before it, and as they are after.
func sides(diff string) (before, after string) {
	for line := range strings.Lines(diff) {
		text := line[min(1, len(line)-1):]
		if line[0] != '+' {
			before += text
		}
		if line[0] != '-' {
			after += text
		}
	}
	return before, after
}

func TestTheTutorialsChangesFitANewGame(t *testing.T) {
	dir := *gameDir
	if dir == "" {
		dir = t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS("../../../cmd/biota/internal/stardust")))
	}
	page, err := os.ReadFile("../../tutorial-online.md")
	must(t, err)

	// A block is a new file or a diff, and the text before it ends with the file's name.
	blocks := regexp.MustCompile("(?s)`([\\w/]+\\.go)`:\\s+(?:<!--[^>]*-->\\s+)?```(go|diff)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if all := strings.Count(string(page), "```go") + strings.Count(string(page), "```diff"); all == 0 || len(blocks) != all {
		t.Fatalf("%d of the page's %d blocks name their file", len(blocks), all)
	}
	for _, block := range blocks {
		path, text := filepath.Join(dir, block[1]), block[3]
		if block[2] == "diff" {
			source, err := os.ReadFile(path)
			must(t, err)
			before, after := sides(text)
			if n := strings.Count(string(source), before); n != 1 {
				t.Fatalf("%s has these lines %d times:\n%s", block[1], n, before)
			}
			text = strings.Replace(string(source), before, after, 1)
		}
		if tidy, err := format.Source([]byte(text)); string(tidy) != text {
			t.Errorf("%s is not formatted after the change (%v)", block[1], err)
		}
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}
