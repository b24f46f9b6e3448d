package ebitengine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/census"
	"github.com/biota/biota/play/internal/demo"
)

// Main runs the game as the command line asks, and exits with the [play.ExitCode]. Started with
// no flags and no display, it says so, and shows a bot's game in the terminal instead.
func Main[I comparable](g Game[I]) {
	o, err := play.Parse(g.Game, os.Args[1:], os.Stdout, os.Stderr)
	if err == nil {
		err = run(g, o, len(os.Args) == 1)
	}
	os.Exit(play.ExitCode(g.Rules.Name, err, os.Stderr))
}

// Run is [Main] for a game that leaves out the flags, or reads its own. It returns when the
// window is closed. Call it once, from the main goroutine.
func Run[I comparable](g Game[I], o play.Options) error { return run(g, o, false) }

func run[I comparable](g Game[I], o play.Options, noFlags bool) error {
	if o.Headless {
		return play.Headless(g.Game, o)
	}
	w, err := New(g, o)
	if err != nil {
		return err
	}
	var screen ebiten.Game = w
	if g.StartScreen && g.Online != nil && noFlags && !browser.InPage {
		screen = newStartScreen(w)
	}
	err = show(w, screen)
	o = w.session.Options()
	switch {
	case err == nil && (!w.opened || w.session.Status().Empty): // there was no game, as in a lobby that was left
	case err == nil:
		fmt.Fprintln(o.Stdout, census.LastLine(w.session.World()))
	case !w.opened:
		cause, _, _ := strings.Cut(err.Error(), "\n") // the rest lists each library that was tried
		err = fmt.Errorf("there is no display to open a window on (%s)", strings.TrimRight(cause, ": "))
		if !noFlags {
			return w.Close(fmt.Errorf("%w: add -headless to run without one", err))
		}
		fmt.Fprintf(o.Stderr, "%s: %v.\nA bot plays instead, and shows a rewind, a save and a load.\n", g.Rules.Name, err)
		err = demo.Run(w.session.Game(), o)
	}
	return w.Close(err)
}

// show opens the window on a screen, which is w or leads to it, and returns when it has closed.
func show[I comparable](w *Window[I], screen ebiten.Game) error {
	// Ebitengine would take over the console's framebuffer, even from a remote shell.
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("DISPLAY is not set")
	}
	// Ctrl-C ends the game as closing the window does, with its files whole.
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(interrupt, w.Quit)

	ebiten.SetWindowTitle(w.game.Title)
	ebiten.SetWindowSize(w.Layout(0, 0))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	// One Update a frame: the driver's clock says how many ticks that is.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGame(screen)
}
