package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/saveform"
	"github.com/biota/biota/internal/savejson"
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
Only the game knows its enums' names, durations, json tags and embedded structs. Verify
checks the rest of a JSON file that may use them, lists those places and exits 2.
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
			v.Summary, err = verify(in)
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

// verify reads a whole file, and sums it up in a few words.
func verify(in *input) (summary string, err error) {
	if in.isReplay() {
		return verifyReplay(in)
	}
	return verifySave(in)
}

func verifySave(in *input) (string, error) {
	in.unchecked = new(savejson.Unchecked)
	doc, err := in.document()
	if err != nil {
		return "", err
	}
	if in.unchecked.Count > 0 {
		return "", uncheckedError(in.unchecked)
	}
	if in.form == saveform.Log {
		return fmt.Sprintf("a log with %s at tick %d; %s", plural(doc.Len(), "object"), doc.Tick, logOverview{in.log.Commits, in.log.Torn}), nil
	}
	summary := fmt.Sprintf("a save with %s at tick %d", plural(doc.Len(), "object"), doc.Tick)
	if in.unchecked.Strings {
		summary += "; only the game can check what its strings say"
	}
	return summary, nil
}

func uncheckedError(u *savejson.Unchecked) error {
	list := ""
	for _, place := range u.First {
		list += "\n  " + place
	}
	if more := u.Count - len(u.First); more > 0 {
		list += fmt.Sprintf("\n  and %d more", more)
	}
	return fmt.Errorf("%s cannot be checked without the game, and the rest is sound. Each is a mistake, or a name or form that only the game knows: load the file in a test of the game to tell which%s",
		plural(u.Count, "place"), list)
}
