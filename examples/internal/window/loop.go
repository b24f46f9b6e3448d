package window

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/examples/internal/sound"
)

// maxFrameSeconds keeps effects from leaping after a stall.
const maxFrameSeconds = 0.1

// loop is the ebiten.Game that every game runs in.
type loop[I comparable] struct {
	game    Game[I]
	session *play.Session[I]
	quick   *play.QuickSave

	view     View[I] // nil until the window is open
	speaker  *sound.Speaker
	keys     Keys
	message  message
	fault    string       // the last that was shown
	timeline *timeline[I] // nil unless a replay is playing

	now       time.Time
	frame     Frame
	interrupt context.Context
}

func newLoop[I comparable](g Game[I], s *play.Session[I]) *loop[I] {
	l := &loop[I]{game: g, session: s, quick: play.NewQuickSave(g.Rules.Name, s.Options.QuickSave)}
	if playback, ok := s.Driver.(*play.Playback[I]); ok {
		l.timeline = newTimeline(playback, g.Width, g.Height)
	}
	return l
}

func (l *loop[I]) run() error {
	// Ebitengine would take over the console's framebuffer, even from a remote shell.
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("DISPLAY is not set")
	}

	// Ctrl-C ends the game as closing the window does, with its files whole.
	var stop context.CancelFunc
	l.interrupt, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	ebiten.SetWindowTitle(l.game.Title)
	ebiten.SetWindowSize(l.Layout(0, 0))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	// One Update a frame: the driver's clock says how many ticks that is.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGame(l)
}

func (l *loop[I]) open() {
	if o := l.session.Options; !o.Mute {
		l.speaker = sound.Open(func(error) {
			fmt.Fprintf(o.Stderr, "%s: there is no audio device, so the game is silent\n", l.game.Rules.Name)
		})
	}
	l.view = l.game.NewView(Host[I]{Session: l.session, Speaker: l.speaker, Say: l.message.show})
	l.now = time.Now()
}

// Update implements ebiten.Game.
func (l *loop[I]) Update() error {
	if l.view == nil {
		l.open()
	}
	err := l.advance(time.Now())
	if err == nil && (l.session.Driver.Done() || ebiten.IsWindowBeingClosed() || l.interrupt.Err() != nil) {
		err = ebiten.Termination
	}
	if err != nil {
		l.view.Close()
	}
	return err
}

func (l *loop[I]) advance(now time.Time) error {
	w := l.session.World()
	l.frame = Frame{World: w, Seconds: min(now.Sub(l.now).Seconds(), maxFrameSeconds)}
	l.now = now
	l.keys.poll()
	tick := w.Tick()
	l.control()
	l.frame.Jumped = w.Tick() != tick

	read := false
	input := func(player int) I {
		read = true
		if l.session.Options.Bots {
			return l.game.Bot(w, player)
		}
		return l.view.Input(&l.keys, player)
	}
	if err := l.session.Update(now, input, func() { l.view.React(w) }); err != nil {
		return err
	}
	if read || l.frame.Paused || l.frame.Rewinding || l.frame.Replaying || l.frame.Editing {
		l.keys.forget()
	}
	if l.frame.Paused && !l.frame.Rewinding {
		l.frame.Seconds = 0
	}
	l.view.Update(l.frame)
	return nil
}

// Draw implements ebiten.Game.
func (l *loop[I]) Draw(screen *ebiten.Image) {
	if l.view == nil {
		return
	}
	game := screen.SubImage(image.Rect(0, 0, l.game.Width, l.game.Height)).(*ebiten.Image)
	l.session.Driver.Interpolate(l.now, func() { l.view.Draw(game, l.frame) })
	switch {
	case l.timeline != nil:
		l.timeline.draw(screen)
	case l.frame.Rewinding:
		drawRewind(screen, l.frame.Past)
	case l.frame.Paused:
		drawPause(screen)
	}
	l.message.draw(screen)
}

// Layout implements ebiten.Game.
func (l *loop[I]) Layout(_, _ int) (int, int) {
	if l.timeline != nil {
		return l.game.Width, l.game.Height + timelineHeight
	}
	return l.game.Width, l.game.Height
}
