package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/savejson"
)

// output is a command's result, as text or as JSON. Whatever it is given, it
// writes nothing that a terminal would act on. Flush returns the first error.
type output struct {
	*bufio.Writer
	json bool
}

// addTo gives cmd the --json flag.
func (o *output) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print the result as JSON")
}

// to runs work with cmd's standard output. A failure to write outranks a finding.
func (o *output) to(cmd *cobra.Command, work func() error) error {
	o.Writer = bufio.NewWriter(cmd.OutOrStdout())
	err := work()
	if flushErr := o.Flush(); flushErr != nil {
		return flushErr
	}
	return err
}

// put prints text that is known to hold no control characters.
func (o *output) put(text string) { _, _ = o.WriteString(text) }

// line prints one line of text.
func (o *output) line(format string, args ...any) {
	o.put(escapeControls(fmt.Sprintf(format, args...)) + "\n")
}

// table prints rows in columns.
func (o *output) table(rows [][]string) {
	w := tabwriter.NewWriter(o, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			fmt.Fprint(w, "\t"[:min(i, 1)], escapeControls(cell))
		}
		fmt.Fprintln(w)
	}
	w.Flush()
}

// encode prints v as JSON on one line, without ending it.
func (o *output) encode(v any) error {
	text, err := json.Marshal(v)
	o.put(escapeControls(string(text)))
	return err
}

// result prints v as the whole JSON result.
func (o *output) result(v any) error {
	defer o.put("\n")
	return o.encode(v)
}

// escapeControls escapes the characters that a terminal acts on.
func escapeControls(text string) string { return savejson.EscapeControls(text) }

// escapeControlsInLines is escapeControls for a message of several lines.
func escapeControlsInLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escapeControls(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// plural joins a number and a noun.
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// wantArgs is cobra.RangeArgs with a message that shows the usage.
func wantArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s was given %s: run it as \"biota %s\"", cmd.Name(), plural(len(args), "argument"), cmd.Use)
		}
		return nil
	}
}
