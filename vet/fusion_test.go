package vet

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

func TestTheSuggestedFixRoundsTheProduct(t *testing.T) {
	useWorkspace(t)
	pkgs, err := gamePackages()
	if err != nil {
		t.Fatal(err)
	}
	pkgs = slices.DeleteFunc(slices.Clone(pkgs), func(p *packages.Package) bool { return p.Name != "fix" })
	graph, err := checker.Analyze(Analyzers(), pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(pkgs[0].GoFiles[0])
	if err != nil {
		t.Fatal(err)
	}
	fixed, grown := string(source), 0
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			for _, edit := range d.SuggestedFixes[0].TextEdits {
				at := pkgs[0].Fset.Position(edit.Pos).Offset + grown
				fixed, grown = fixed[:at]+string(edit.NewText)+fixed[at:], grown+len(edit.NewText)
			}
		}
	}
	if !strings.Contains(fixed, "_ = float32(in[0].Value*0.1) + 1") {
		t.Errorf("the fix gives\n%s", fixed)
	}
}
