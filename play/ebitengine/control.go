package ebitengine

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/play"
)

// asked reports whether the game keeps a feature, and one of its keys went down in this frame.
func (w *Window[I]) asked(f play.Feature, keys ...ebiten.Key) bool {
	return w.game.Has(f) && pressed(keys...)
}

// control acts on the keys that every game shares.
func (w *Window[I]) control() {
	if w.asked(play.FullScreen, ebiten.KeyF11) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	if w.lobby != nil && pressed(ebiten.KeyEscape) {
		w.lobby.toggle()
		return
	}
	if w.lobby.shown() {
		return
	}
	if w.asked(play.Mute, ebiten.KeyM) {
		// With -mute the game has opened no device.
		if w.muted = !w.muted || w.session.Options().Mute; w.muted {
			w.Say("Sound off")
		} else {
			w.Say("Sound on")
		}
	}
	if w.asked(play.QuickSaves, ebiten.KeyF5) {
		w.report("Saved", "Not saved", w.session.QuickSave())
	}
	switch local, playback := w.session.Local(), w.session.Playback(); {
	case local != nil:
		w.controlLocal(local)
	case playback != nil:
		if w.timeline != nil {
			w.timeline.control()
		}
		w.frame.Replaying, w.frame.Paused = true, playback.Player().Paused()
	default:
		w.controlOnline()
	}
}

func (w *Window[I]) controlLocal(local *play.Local[I]) {
	if w.asked(play.Pause, ebiten.KeyP, ebiten.KeyEscape) {
		local.Paused = !local.Paused
	}
	if w.game.Has(play.Rewind) {
		local.Rewinding = ebiten.IsKeyPressed(ebiten.KeyBackspace)
	}
	if w.asked(play.QuickSaves, ebiten.KeyF9) {
		w.report("Loaded", "Not loaded", w.session.QuickLoad())
	}
	f := &w.frame
	f.Paused, f.Editing, f.Rewinding, f.Past = local.Paused, local.Editing, local.Rewinding, local.History().Len()
}

func (w *Window[I]) controlOnline() {
	if w.asked(play.Pause, ebiten.KeyP, ebiten.KeyEscape) || w.asked(play.Rewind, ebiten.KeyBackspace) || w.asked(play.QuickSaves, ebiten.KeyF9) {
		w.Say("An online match cannot be paused, rewound or loaded")
	}
	// These keys are far from those that a hand is on when the match drops out.
	if w.asked(play.MatchPanel, ebiten.KeyL) && (w.frame.Status.Waiting != "" || w.match.alone) {
		w.Quit()
	}
	if match := w.session.Match(); match != nil && w.asked(play.MatchPanel, ebiten.KeyO) {
		match.PlayOn()
	}
}

// showFault shows a fault once. It reaches the terminal when the run ends.
func (w *Window[I]) showFault(err error) {
	if err != nil && err.Error() != w.fault {
		w.fault = err.Error()
		w.Say(w.fault)
	}
}

// report says how a quick save or load went. An error also goes to the terminal,
// where it can be read whole.
func (w *Window[I]) report(done, failed string, err error) {
	if err != nil {
		w.Say(failed + ": " + err.Error())
		fmt.Fprintf(w.session.Options().Stderr, "%s: %v\n", w.game.Rules.Name, err)
		return
	}
	w.Say(fmt.Sprintf("%s at tick %d", done, w.frame.World.Tick()))
}
