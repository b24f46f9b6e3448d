package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/replay"
)

func init() { commands = append(commands, extractCommand) }

// extractOptions is the arguments and flags of extract.
type extractOptions struct {
	readFlags
	out, to          string
	position, number int
}

func extractCommand() *cobra.Command {
	var e extractOptions
	cmd := &cobra.Command{
		Use:   "extract REPLAY OUT",
		Short: "Write a replay's keyframe as a save",
		Long: `Extract writes one keyframe of REPLAY, the last unless a flag chooses, to OUT: as
JSON if OUT ends in .json, and as binary otherwise. "biota show REPLAY" lists the
keyframes. Either file may be - for standard input or output.
From a replay that was cut it writes the save, reports the cut and exits 1.`,
		Example: `  biota extract match.replay end.biota
  biota extract match.replay minute1.json --at 3600
  biota extract match.replay - --keyframe 0 --to binary | biota show -`,
		Args: wantArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if e.out = args[1]; isSameFile(args[0], e.out) {
				return fmt.Errorf("%s is the replay itself, which would be lost: name another file", e.out)
			}
			write, err := writerFor(cmd, e.to, e.out)
			if err != nil {
				return err
			}
			return e.open(cmd, args[0], func(in *input) error {
				return in.replay(func(f *replay.File) error { return e.run(in, f, write) })
			})
		},
	}
	f := cmd.Flags()
	f.IntVar(&e.position, "at", 0, "take the last keyframe at or before this `position`")
	f.IntVar(&e.number, "keyframe", 0, "take the keyframe of this `number`, from 0")
	f.StringVar(&e.to, "to", "", "write this `form`, json or binary, whatever OUT is called")
	f.Int64Var(&e.maxBytes, "max-bytes", savefile.DefaultLimit, "the most memory that reading the keyframe may take")
	cmd.MarkFlagsMutuallyExclusive("at", "keyframe")
	return cmd
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (e *extractOptions) run(in *input, f *replay.File, write func(io.Writer, *savefile.Document) error) error {
	k, err := e.choose(in.cmd, f)
	if err != nil {
		return err
	}
	doc, err := in.keyframe(k)
	if err != nil {
		return err
	}
	if e.out == "-" {
		return write(in.cmd.OutOrStdout(), doc)
	}
	if err := atomicfile.Write(e.out, "", func(dst io.Writer) error { return write(dst, doc) }); err != nil {
		return fmt.Errorf("writing %s: %w", e.out, err)
	}
	fmt.Fprintf(in.cmd.ErrOrStderr(), "Wrote tick %d, from position %d, to %s.\n", k.Tick, k.Position, escapeControls(e.out))
	return nil
}

func (e *extractOptions) choose(cmd *cobra.Command, f *replay.File) (replay.Keyframe, error) {
	switch info := f.Info(); {
	case cmd.Flags().Changed("keyframe"):
		number := 0
		for k, err := range f.Keyframes() {
			if number == e.number || err != nil {
				return k, err
			}
			number++
		}
		return replay.Keyframe{}, fmt.Errorf("there is no keyframe %d: give one from 0 to %d", e.number, info.Keyframes-1)
	case !cmd.Flags().Changed("at"):
		return f.KeyframeAt(info.Ticks)
	case e.position < 0 || e.position > info.Ticks:
		return replay.Keyframe{}, fmt.Errorf("there is no position %d: give one from 0 to %d", e.position, info.Ticks)
	}
	return f.KeyframeAt(e.position)
}
