package ebitengine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine/internal/ui"
)

// maxFrameSeconds keeps effects from leaping after a stall.
const maxFrameSeconds = 0.1

// Window is a running game, as an ebiten.Game. A game with one of its own, as for its menus,
// calls the window's Update, Draw and Layout from those, and Close at the end.
type Window[I comparable] struct {
	game    Game[I]
	session *play.Session[I]

	keys     Keys
	message  message
	fault    string       // the last that was shown
	timeline *timeline[I] // nil unless a replay has one
	match    matchPanel[I]
	lobby    *lobbyScreen // nil without a lobby, or if the game draws its own

	now   time.Time
	frame Frame

	opened, closed bool // Game.Open has been called; so has Game.Close
	muted          bool
	quit           atomic.Bool
	background     background
}

// New opens a [play.Session] of the game. It changes none of Ebitengine's settings, and
// works at any ticks per second; ebiten.SyncWithFPS is the smoothest.
func New[I comparable](g Game[I], o play.Options) (*Window[I], error) {
	if g.Input == nil || g.Draw == nil {
		return nil, errors.New("ebitengine: the game needs an Input and a Draw function")
	}
	if g.Width < 0 || g.Height < 0 {
		return nil, fmt.Errorf("ebitengine: the game's screen is %d by %d: give a Width and a Height above 0", g.Width, g.Height)
	}
	g.Title, g.Width, g.Height = cmp.Or(g.Title, g.Rules.Name), cmp.Or(g.Width, 960), cmp.Or(g.Height, 540)
	w := &Window[I]{game: g}
	if err := w.openSession(o); err != nil {
		return nil, err
	}
	return w, nil
}

// openSession gives the window its session, or fails and changes nothing.
func (w *Window[I]) openSession(o play.Options) error {
	g := &w.game
	s, err := play.Open(g.Game, o)
	if err != nil {
		return err
	}
	g.Game, w.session, w.muted = s.Game(), s, o.Mute
	if playback := s.Playback(); playback != nil && g.Has(play.Timeline) {
		w.timeline = newTimeline(playback, g.Width, g.Height)
	}
	if l := s.Lobby(); l != nil && g.Has(play.LobbyScreen) {
		w.lobby = newLobbyScreen(l, g.Title, g.MinPlayers, o.Network.Name)
	}
	return nil
}

// Session returns the session that the window runs.
func (w *Window[I]) Session() *play.Session[I] { return w.session }

// Say shows a line over the game for a moment.
func (w *Window[I]) Say(line string) { w.message.show(line) }

// Quit makes the next Update the last. Any goroutine may call it.
func (w *Window[I]) Quit() { w.quit.Store(true) }

// Update implements ebiten.Game. It returns ebiten.Termination once the run is done, the
// player has quit, or the window is being closed.
func (w *Window[I]) Update() error {
	w.background.Lock()
	defer w.background.Unlock()
	if !w.opened {
		if w.opened = true; w.game.Open != nil {
			w.game.Open(w)
		}
		w.now = time.Now()
		if browser.InPage && (w.session.Lobby() != nil || w.hasOwnDriver()) {
			go w.keepAlive()
		}
	}
	err := w.background.err
	if err == nil {
		err = w.advance(time.Now())
	}
	if err == nil && (w.frame.Status.Done || w.quit.Load() || ebiten.IsWindowBeingClosed()) {
		err = ebiten.Termination
	}
	if err != nil {
		w.closeGame() // while Ebitengine still runs
	}
	return err
}

func (w *Window[I]) advance(now time.Time) error {
	world, f := w.session.World(), &w.frame
	*f = Frame{World: world, Status: w.session.Status(), Keys: &w.keys, Seconds: min(now.Sub(w.now).Seconds(), maxFrameSeconds)}
	w.now = now
	w.keys.poll()
	tick, match := world.Tick(), w.session.Match()
	w.control()
	f.Jumped, f.Muted = world.Tick() != tick, w.muted

	read := false
	input := func(player int) (idle I) {
		if read = true; w.session.Options().Bots {
			return w.game.Bot(world, player)
		}
		if w.lobby.shown() {
			return idle // the keys are for the chat
		}
		f.Status = w.session.Status() // this Update may have brought the seat
		return w.game.Input(*f, player)
	}
	if err := w.session.Update(now, input, func() { call(w.game.Tick, *f) }); err != nil {
		return err
	}
	f.Status = w.session.Status()
	f.Jumped = f.Jumped || w.session.Match() != match
	w.match.update(w.session.Match(), w.session.Lobby(), f.Status.Names, f.Seconds)
	if w.lobby != nil {
		w.lobby.follow(w.session.Match() != nil, w.session.Match() != match)
	}
	if !w.lobby.shown() {
		w.showFault(f.Status.Fault)
	} else if width, height := w.Layout(0, 0); w.lobby.update(ui.Box{W: float64(width), H: float64(height)}, f.Status.Fault) {
		w.Quit()
	}
	if read || f.Paused || f.Rewinding || f.Replaying || f.Editing || f.Status.Waiting != "" {
		w.keys.forget()
	}
	if f.Paused && !f.Rewinding {
		f.Seconds = 0
	}
	// Only Update gets the events: Ebitengine may draw a frame twice, or not at all.
	withEvents := *f
	withEvents.events = w.session.Events()
	if !f.Status.Empty {
		call(w.game.Update, withEvents)
	}
	return nil
}

func call(hook func(Frame), f Frame) {
	if hook != nil {
		hook(f)
	}
}

// Draw implements ebiten.Game.
func (w *Window[I]) Draw(screen *ebiten.Image) {
	if !w.opened || w.closed {
		return
	}
	w.background.Lock()
	defer w.background.Unlock()
	if w.lobby.shown() {
		w.lobby.form.Draw(screen)
		return
	}
	game := screen.SubImage(image.Rect(0, 0, w.game.Width, w.game.Height)).(*ebiten.Image)
	w.session.Draw(w.now, func() { w.game.Draw(game, w.frame) })
	switch {
	case w.timeline != nil:
		w.timeline.draw(screen)
	case w.frame.Rewinding && w.game.Has(play.Rewind):
		drawRewind(game, w.frame.Past, w.game.TickRate)
	case w.frame.Paused && !w.frame.Replaying && w.game.Has(play.Pause):
		drawPause(game, w.game.Has(play.Rewind))
	case w.game.Has(play.MatchPanel):
		w.match.draw(game, w.frame.Status)
	}
	w.message.draw(game)
}

// Layout implements ebiten.Game. It is the game's size, but taller under a replay's timeline,
// and larger while a small game shows the lobby.
func (w *Window[I]) Layout(_, _ int) (width, height int) {
	if w.timeline != nil {
		return w.game.Width, w.game.Height + timelineHeight
	}
	if w.lobby.shown() {
		return w.lobbySize()
	}
	return w.game.Width, w.game.Height
}

// lobbySize is the game's size, enlarged if need be to hold the lobby.
func (w *Window[I]) lobbySize() (width, height int) {
	scale := max(1, lobbyWidth/float64(w.game.Width), lobbyHeight/float64(w.game.Height))
	return int(scale * float64(w.game.Width)), int(scale * float64(w.game.Height))
}

// Close ends the run as [play.Session.Close] does. Give it the error that Update or
// ebiten.RunGame returned; ebiten.Termination counts as none.
func (w *Window[I]) Close(err error) error {
	w.background.Lock()
	defer w.background.Unlock()
	w.closeGame()
	if errors.Is(err, ebiten.Termination) {
		err = nil
	}
	return w.session.Close(err)
}

func (w *Window[I]) closeGame() {
	if w.opened && !w.closed && w.game.Close != nil {
		w.game.Close()
	}
	w.closed = true
}
