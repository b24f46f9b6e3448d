package ebitengine

import (
	"errors"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine/internal/ui"
)

var errNoInvite = errors.New("there is no invite on the clipboard: copy the one that the host sent you, and try again")

// startScreen stands before a window, and lets a player with no terminal do what -host and
// -join do. The window has not been updated yet, so its session can still be replaced.
type startScreen[I comparable] struct {
	window  *Window[I]
	form    ui.Form
	chosen  bool   // the window takes over
	problem string // why the last choice failed
}

func newStartScreen[I comparable](w *Window[I]) *startScreen[I] {
	return &startScreen[I]{window: w, form: ui.Form{Focus: "here"}}
}

func (s *startScreen[I]) Update() error {
	if s.chosen { // in an earlier frame, or the click would also press what lies under it in the lobby
		return s.window.Update()
	}
	if s.window.quit.Load() || ebiten.IsWindowBeingClosed() {
		return ebiten.Termination
	}
	if err := s.ask(); err != nil {
		s.problem = sentence(err)
	}
	return nil
}

// ask lays the screen out, and acts on a button that is pressed.
func (s *startScreen[I]) ask() (err error) {
	width, height := s.window.lobbySize()
	screen := ui.Box{W: float64(width), H: float64(height)}
	s.form.Begin()
	s.form.Panel(screen, 0, backdrop)
	page := screen.Centered(640, 380)
	s.form.Text(page.CutTop(70, 30), ui.Pen{Font: ui.Bold, Size: 52, Align: ui.Center}, s.window.game.Title)
	button := func(id, label string, look ui.Look) bool {
		return s.form.Button(id, page.CutTop(48, gap).Centered(300, 48), label, look)
	}
	s.chosen = button("here", "Play on this machine", ui.Primary)
	if button("host", "Host a match", ui.Ordinary) {
		err = s.restartWith("-host")
	}
	if button("join", "Join the invite you copied", ui.Ordinary) {
		err = s.join(pasteText())
	}
	pen := ui.Pen{Size: 16, Color: ui.Amber, Align: ui.Center}
	for _, line := range pen.Wrap(s.problem, page.W) {
		s.form.Text(page.CutTop(24, 0), pen, line)
	}
	return err
}

// join takes what pasteText returns.
func (s *startScreen[I]) join(pasted string, err error) error {
	if err != nil {
		return err
	}
	if !strings.Contains(strings.ToLower(pasted), "biota") {
		return errNoInvite
	}
	return s.restartWith("-join", pasted)
}

// restartWith replaces the window's session by the one that these flags give.
func (s *startScreen[I]) restartWith(flags ...string) error {
	unused := s.window.session
	o, err := play.Parse(unused.Game(), flags, unused.Options().Stdout, unused.Options().Stderr)
	if err == nil {
		err = s.window.openSession(o)
	}
	if err != nil {
		return err
	}
	s.chosen = true
	return unused.Close(nil)
}

func (s *startScreen[I]) Draw(screen *ebiten.Image) {
	if s.window.opened {
		s.window.Draw(screen)
	} else {
		s.form.Draw(screen)
	}
}

func (s *startScreen[I]) Layout(outerWidth, outerHeight int) (width, height int) {
	if s.window.opened {
		return s.window.Layout(outerWidth, outerHeight)
	}
	return s.window.lobbySize()
}
