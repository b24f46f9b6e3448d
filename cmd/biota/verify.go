package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, verifyCommand) }

// verifyResult is what verify says of one file.
type verifyResult struct {
	File    string `json:"file"`
	OK      bool   `json:"ok"`
	Summary string `json:"summary,omitempty"`
	Error   string `json:"error,omitempty"`
}

func verifyCommand() *cobra.Command {
	var flags readFlags
	var out output
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check that files are whole and sound",
		Long: `Verify checks every checksum, value and handle in each file. It exits 1 if one is
damaged, cut short or has a mistake, and 2 if it could not judge one.
With --json it prints one line for each file.`,
		Example: `  biota verify saves/*.biota
  biota verify level1.json --schema slot1.biota`,
		Args: wantArgs(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return out.to(cmd, func() error { return verifyAll(cmd, &flags, &out, paths) })
		},
	}
	flags.addTo(cmd)
	out.addTo(cmd)
	return cmd
}

func verifyAll(cmd *cobra.Command, flags *readFlags, out *output, paths []string) error {
	var finding error
	var unchecked []error
	for _, path := range paths {
		v := verifyResult{File: path}
		err := flags.open(cmd, path, func(in *input) (err error) {
			v.Summary, err = in.kind.verify(in)
			return err
		})
		if v.OK = err == nil; !v.OK {
			v.Error = err.Error()
		}
		if errors.Is(err, errFinding) {
			finding = errFinding
		} else if err != nil {
			unchecked = append(unchecked, err)
		}
		switch {
		case out.json:
			if err := out.result(v); err != nil {
				return err
			}
		case v.OK:
			out.line("%s: ok: %s", path, v.Summary)
		case errors.Is(err, errFinding):
			out.line("%s", v.Error)
		}
		if err := out.Flush(); err != nil {
			return fmt.Errorf("writing the result: %w", err)
		}
	}
	if unchecked != nil {
		return errors.Join(unchecked...)
	}
	return finding
}
