package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/biota/biota/internal/goversion"
	"github.com/biota/biota/vet/internal/known"
)

// builtWith is the Go that built this program. Tests change it.
var builtWith = runtime.Version()

// Config says how [Run] loads packages. The zero Config is ready to use.
type Config struct {
	// Dir is where patterns start from; the current directory if empty.
	Dir string
	// Tags is a comma-separated list of build tags.
	Tags string
	// Tests has test files checked too.
	Tests bool
}

// A Finding is one mistake.
type Finding struct {
	Pos token.Position
	// Check is the name of the analyzer that found it.
	Check string
	// Message says what is wrong and how to fix it.
	Message string
}

// String returns f as "file:line:column: message (check)".
func (f Finding) String() string { return fmt.Sprintf("%v: %s (%s)", f.Pos, f.Message, f.Check) }

// Run applies every check to the packages that the go command's patterns name,
// and returns the findings in file and line order. It needs the go command, and
// returns an error if a package is missing or does not compile.
func Run(ctx context.Context, config Config, patterns ...string) ([]Finding, error) {
	pkgs, err := load(ctx, config, patterns)
	if err != nil {
		return nil, fmt.Errorf("vet: %w", err)
	}
	return analyze(pkgs)
}

func analyze(pkgs []*packages.Package) ([]Finding, error) {
	graph, err := checker.Analyze(analyzers, pkgs, nil)
	if err != nil {
		return nil, fmt.Errorf("vet: %w", err)
	}
	var findings []Finding
	for _, action := range graph.Roots {
		if action.Err != nil {
			return nil, fmt.Errorf("vet: checking %s: %w", action.Package, action.Err)
		}
		for _, d := range action.Diagnostics {
			findings = append(findings, Finding{action.Package.Fset.Position(d.Pos), action.Analyzer.Name, d.Message})
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos.Filename, b.Pos.Filename), a.Pos.Offset-b.Pos.Offset, cmp.Compare(a.Message, b.Message))
	})
	// A package is checked both with its tests and without.
	return slices.Compact(findings), nil
}

func load(ctx context.Context, config Config, patterns []string) ([]*packages.Package, error) {
	query := &packages.Config{
		Context: ctx,
		Mode:    packages.LoadAllSyntax | packages.NeedModule,
		Dir:     config.Dir,
		Tests:   config.Tests,
	}
	if config.Tags != "" {
		query.BuildFlags = []string{"-tags=" + config.Tags}
	}
	pkgs, err := packages.Load(query, patterns...)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, fmt.Errorf("listing packages with the go command: %w", err)
	}
	if len(pkgs) == 0 {
		return nil, fmt.Errorf("no packages match %q: use a pattern such as ./... inside a Go module", strings.Join(patterns, " "))
	}
	acceptNewerStandardLibrary(pkgs)
	var errs []error
	for pkg := range packages.Postorder(pkgs) {
		for _, e := range pkg.Errors {
			if e.Pos == "" {
				errs = append(errs, errors.New(e.Msg))
			} else {
				errs = append(errs, e)
			}
		}
	}
	if len(errs) > 0 {
		if err := goversion.Check(ctx, config.Dir, builtWith); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the packages must build before they can be checked:\n%w", errors.Join(errs[:min(len(errs), 10)]...))
	}
	return pkgs, nil
}

// acceptNewerStandardLibrary drops the standard library's errors for using new features
// of the language. Package packages checks it at the version of the installed Go, even
// where the go command switches to a later one. Its types are right all the same.
func acceptNewerStandardLibrary(pkgs []*packages.Package) {
	for pkg := range packages.Postorder(pkgs) {
		if pkg.Module == nil && known.IsStandard(pkg.PkgPath, "") {
			pkg.Errors = slices.DeleteFunc(pkg.Errors, func(e packages.Error) bool {
				return e.Kind == packages.TypeError && strings.Contains(e.Msg, " requires go1.")
			})
		}
		pkg.IllTyped = len(pkg.Errors) > 0
		for _, imported := range pkg.Imports {
			pkg.IllTyped = pkg.IllTyped || imported.IllTyped
		}
	}
}
