package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/biota/biota/internal/goversion"
	"github.com/biota/biota/vet"
)

func init() {
	// The go command has its own flags for a vet tool, which cobra would refuse.
	if calledByGoVet(os.Args[1:]) {
		// go vet shows this error only if it comes in answer to the question of the version.
		if os.Args[1] == "-V=full" {
			if err := goversion.Check(context.Background(), "", runtime.Version()); err != nil {
				fmt.Fprintln(os.Stderr, "biota: vet:", err)
				os.Exit(2)
			}
		}
		unitchecker.Main(vet.Analyzers()...)
	}
	commands = append(commands, vetCommand)
}

// calledByGoVet recognizes the three ways in which "go vet -vettool" runs a tool:
// for its version, for its flags, and with flags and a package's description.
func calledByGoVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if len(args) == 1 && (last == "-V=full" || last == "-flags") {
		return true
	}
	return filepath.Base(last) == "vet.cfg" && (len(args) == 1 || strings.HasPrefix(args[0], "-"))
}

func vetCommand() *cobra.Command {
	var config vet.Config
	var checks strings.Builder
	for _, a := range vet.Analyzers() {
		fmt.Fprintf(&checks, "  %-12s %s\n", a.Name, strings.TrimPrefix(a.Doc, "report "))
	}
	cmd := &cobra.Command{
		Use:   "vet [packages]",
		Short: "Find the usual mistakes in a game's source",
		Long: `Vet checks Go packages, by default the one in the current directory, for:

` + checks.String() + `
It exits 1 if it finds any. To silence one, give a reason on or above its line:

  //biota:ignore the time only goes to the log`,
		Example: `  biota vet ./...
  go vet -vettool=$(which biota) ./...`,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if len(patterns) == 0 {
				patterns = []string{"."}
			}
			findings, err := vet.Run(cmd.Context(), config, patterns...)
			if err != nil {
				return err
			}
			for _, f := range findings {
				f.Pos.Filename = shortPath(f.Pos.Filename)
				if _, err := fmt.Fprintln(cmd.OutOrStdout(), f); err != nil {
					return err
				}
			}
			if len(findings) > 0 {
				return errFinding
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&config.Tags, "tags", "", "build tags, separated by commas")
	cmd.Flags().BoolVar(&config.Tests, "tests", false, "check test files too")
	return cmd
}

// shortPath returns path from the current directory, if it lies under it.
func shortPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return path
}
