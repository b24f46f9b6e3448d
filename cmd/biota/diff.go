package main

import (
	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/savefile"
)

func init() { commands = append(commands, diffCommand) }

// difference gives savefile.Difference its keys.
type difference struct {
	Object string `json:"object"`
	Path   string `json:"path"`
	A      string `json:"a"`
	B      string `json:"b"`
}

func diffCommand() *cobra.Command {
	var flags readFlags
	var out output
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two saves field by field",
		Long: `Diff prints each field that differs between two saves, and exits 1 if any does.
Types and fields match by name and objects by id. Either file may be binary or JSON.`,
		Example: `  biota diff before.biota after.biota`,
		Args:    wantArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := flags.document(cmd, args[0])
			if err != nil {
				return err
			}
			b, err := flags.document(cmd, args[1])
			if err != nil {
				return err
			}
			return out.to(cmd, func() error { return printDiff(&out, a, b) })
		},
	}
	flags.addTo(cmd)
	out.addTo(cmd)
	return cmd
}

func printDiff(out *output, a, b *savefile.Document) (finding error) {
	if out.json {
		out.put("[")
		defer out.put("]\n")
	}
	for d := range savefile.Diff(a, b) {
		if !out.json {
			out.line("%s%s: %s -> %s", d.Object, d.Path, d.A, d.B)
		} else {
			if finding != nil {
				out.put(",\n")
			}
			if err := out.encode(difference(d)); err != nil {
				return err
			}
		}
		finding = errFinding
	}
	return finding
}
