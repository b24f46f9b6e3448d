package skipped

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func (u *Unit) OnDestroy(*biota.World, biota.ID) {
	u.HP = u.Bonus // want `Unit.Bonus is tagged -.*Unit.OnDestroy`
}

func lost(w *biota.World, _ []sim.Input[int]) {
	for _, u := range biota.All[Unit](w).Write() {
		u.HP += u.Bonus // want `Unit.Bonus is tagged - and no OnLoad sets it, so it is zero after a load: remove the tag, or rebuild the field in OnLoad`
		u.Bonus = 4
		u.HP += u.Glow   // want `Unit.Look is tagged -`
		if u.Flash > 0 { // want `Unit.Flash`
			u.HP--
		}
		u.Voice.Play()                // want `Unit.Voice`
		u.Voice.Volume = 1            // want `Unit.Voice`
		u.Near = append(u.Near, u.HP) // only the field itself changes
		u.HP = len(u.Near)            // want `Unit.Near`
	}
}
