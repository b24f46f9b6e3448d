package window

import (
	"cmp"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/internal/play"
)

// control acts on the keys that every game shares.
func (l *loop[I]) control() {
	if pressed(ebiten.KeyF11) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	if pressed(ebiten.KeyM) {
		if l.speaker.Toggle() {
			l.message.show("Sound on")
		} else {
			l.message.show("Sound off")
		}
	}
	if pressed(ebiten.KeyF5) {
		l.report("Saved", "Not saved", l.quick.Write(l.frame.World))
	}
	switch driver := l.session.Driver.(type) {
	case *play.Local[I]:
		l.controlLocal(driver)
	case *play.Playback[I]:
		l.timeline.control()
		l.showFault(cmp.Or(driver.Fault, driver.File.Cut()))
		l.frame.Replaying, l.frame.Paused = true, driver.Paused()
	default:
		if pressed(ebiten.KeyP, ebiten.KeyEscape, ebiten.KeyBackspace, ebiten.KeyF9) {
			l.message.show("An online match cannot be paused, rewound or loaded")
		}
	}
}

func (l *loop[I]) controlLocal(local *play.Local[I]) {
	if pressed(ebiten.KeyP, ebiten.KeyEscape) {
		local.Paused = !local.Paused
	}
	local.Rewinding = ebiten.IsKeyPressed(ebiten.KeyBackspace)
	if pressed(ebiten.KeyF9) {
		data, err := l.quick.Read()
		if err == nil {
			err = local.Load(data)
		}
		l.report("Loaded", "Not loaded", err)
	}
	l.showFault(cmp.Or(l.session.WorldFault(), local.Fault))
	l.frame.Editing = local.Editing
	l.frame.Paused, l.frame.Rewinding, l.frame.Past = local.Paused, local.Rewinding, local.History().Len()
}

// showFault shows a fault once. It reaches the terminal when the run ends.
func (l *loop[I]) showFault(err error) {
	if err != nil && err.Error() != l.fault {
		l.fault = err.Error()
		l.message.show(l.fault)
	}
}

// report says how a quick save or load went. An error also goes to the terminal,
// where it can be read whole.
func (l *loop[I]) report(done, failed string, err error) {
	if err != nil {
		l.message.show(failed + ": " + err.Error())
		fmt.Fprintf(l.session.Options.Stderr, "%s: %v\n", l.game.Rules.Name, err)
		return
	}
	l.message.show(fmt.Sprintf("%s at tick %d", done, l.frame.World.Tick()))
}
