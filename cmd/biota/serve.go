package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/biota/biota/inspect"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/replay"
)

func init() { commands = append(commands, serveCommand) }

func serveCommand() *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use:   "serve FILE [FILE]",
		Short: "Browse a save, a replay's keyframes, or two saves side by side",
		Long: `Serve shows files in the web inspector, without the game's code, and never
changes them. It prints a URL that holds a token, and runs until interrupted.
Only this machine can reach it unless --listen says otherwise.`,
		Example: `  biota serve slot1.biota
  biota serve match.replay
  biota serve ours.biota theirs.biota`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			in, err := inspect.Open(paths)
			if errors.Is(err, replay.ErrDamaged) || errors.Is(err, replay.ErrCut) {
				return savefile.Mark(errFinding, err)
			} else if err != nil {
				return asFinding(err)
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			url, err := in.Listen(addr)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), url)
				fmt.Fprintln(cmd.ErrOrStderr(), "Open that in a browser. Press Ctrl+C to stop.")
				<-ctx.Done()
			}
			return errors.Join(err, in.Close())
		},
	}
	cmd.Flags().StringVar(&addr, "listen", "127.0.0.1:0", "`address` to listen on; port 0 picks a free port, and 0.0.0.0 lets other machines in")
	return cmd
}
