package vet_test

import (
	"context"
	"fmt"
	"log"

	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/biota/biota/vet"
)

func ExampleRun() {
	findings, err := vet.Run(context.Background(), vet.Config{}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f)
	}
}

// A project's own linter can run these checks beside others.
func ExampleAnalyzers() {
	multichecker.Main(vet.Analyzers()...)
}
