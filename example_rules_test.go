package biota_test

import (
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"testing"
)

func TestEachExampleStandsAloneAndChecksItsOutput(t *testing.T) {
	paths, err := filepath.Glob("*_test.go")
	succeeds(t, err)
	found := 0
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		succeeds(t, err)
		for _, example := range doc.Examples(file) {
			found++
			if example.Play == nil { // the example as a whole program
				t.Errorf("%s: Example%s uses a name from another file: declare that inside it, or give it a file of its own", path, example.Name)
			}
			if example.Output == "" {
				t.Errorf("%s: Example%s has no Output", path, example.Name)
			}
		}
	}
	equal(t, found > 0, true)
}
