package vet

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/checker"
)

func TestTheSuggestedFixRoundsTheProduct(t *testing.T) {
	useWorkspace(t)
	pkgs, err := load(t.Context(), Config{Dir: "testdata/game"}, []string{"./fix"})
	if err != nil {
		t.Fatal(err)
	}

	graph, err := checker.Analyze(Analyzers(), pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(pkgs[0].GoFiles[0])
	if err != nil {
		t.Fatal(err)
	}
	mended, grown := string(source), 0
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			for _, edit := range d.SuggestedFixes[0].TextEdits {
				at := pkgs[0].Fset.Position(edit.Pos).Offset + grown
				mended, grown = mended[:at]+string(edit.NewText)+mended[at:], grown+len(edit.NewText)
			}
		}
	}
	if !strings.Contains(mended, "_ = float32(in[0].Value*0.1) + 1") {
		t.Errorf("the fix gives\n%s", mended)
	}
}
