// Command biota is the library's command-line tool. Run "biota help" for its
// commands.
//
// It exits 0 on success, 1 on a finding, and 2 when it could not do the work.
// Results go to standard output, and everything else to standard error.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// commands holds a constructor for each subcommand, which its file adds in init.
var commands []func() *cobra.Command

// errFinding gives exit code 1. It is wrapped by a command that did its work and
// found a difference or a bad file. Returned bare, it prints nothing.
var errFinding = errors.New("finding")

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// run runs a command line and returns its exit code.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "biota",
		Short:         "Tools for games that keep their state in biota",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see %q", err, cmd.CommandPath()+" --help")
	})
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	root.SetOut(stdout)
	root.SetErr(stderr)
	refuseUnknownTopics(root)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if err != errFinding { //nolint:errorlint // only the bare sentinel has nothing to say
		fmt.Fprintln(stderr, "biota:", escapeControlsInLines(err.Error()))
	}
	if errors.Is(err, errFinding) {
		return 1
	}
	return 2
}

// version is the module's, as the go command recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// refuseUnknownTopics makes bad usage of cobra's own commands an error. They would
// print their help, and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error { return errors.New("name a shell: bash, zsh, fish or powershell") }
		}
	}
}
