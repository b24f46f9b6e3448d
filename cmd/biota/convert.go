package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/savejson"
)

func init() { commands = append(commands, convertCommand) }

func convertCommand() *cobra.Command {
	var flags readFlags
	var to string
	var compress bool
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Turn a binary save into JSON, or JSON into a binary save",
		Long: `Convert writes the save IN to OUT without loss: as JSON if OUT ends in .json, and
as binary otherwise. IN may be - for standard input, and with --to so may OUT for
standard output. OUT is replaced whole or not at all, and may be IN.`,
		Example: `  biota convert slot1.biota slot1.json
  biota convert level1.json level1.biota --schema slot1.biota --compress
  biota convert slot1.biota - --to json`,
		Args: wantArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			write, err := writerFor(cmd, to, args[1])
			if err != nil {
				return err
			}
			doc, err := flags.document(cmd, args[0])
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("compress") {
				doc.Compressed = compress
			}
			if args[1] == "-" {
				return write(cmd.OutOrStdout(), doc)
			}
			m := newProgress(cmd.ErrOrStderr(), "writing", -1)
			defer m.stop()
			if err := atomicfile.Write(args[1], "", func(dst io.Writer) error { return write(io.MultiWriter(dst, m), doc) }); err != nil {
				return fmt.Errorf("%s: %w", args[1], err)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "write this `form`, json or binary, whatever OUT is called")
	cmd.Flags().BoolVar(&compress, "compress", false, "compress the binary save, or with =false do not (default as IN was)")
	flags.addTo(cmd)
	return cmd
}

func writerFor(cmd *cobra.Command, to, path string) (func(io.Writer, *savefile.Document) error, error) {
	switch to = strings.ToLower(to); {
	case to == "json" || to == "" && strings.EqualFold(filepath.Ext(path), ".json"):
		return savejson.Write, nil
	case to != "" && to != "binary":
		return nil, fmt.Errorf("--to is %q: give json or binary", to)
	case path == "-" && to == "":
		return nil, errors.New("standard output has no extension: give --to json or --to binary")
	case path == "-" && isTerminal(cmd.OutOrStdout()):
		return nil, errors.New("a binary save would garble the terminal: redirect the output, or name a file")
	}
	return func(dst io.Writer, doc *savefile.Document) error { return doc.Write(dst) }, nil
}
