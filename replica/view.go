package replica

import (
	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/publish"
)

// View is what one seat sees in one tick. It is good only during the call of Visible.
//
// Singletons are always shown. What a shown object owns, through fields that the client
// gets, is shown and controlled as its owner is. Nil and dead IDs are ignored, and an
// object that is listed twice gets the higher standing.
type View struct{ items []publish.Item }

// Show adds an object. The higher its priority, from 1 to 65,536, the more often it is sent
// when bytes are short.
func (v *View) Show(id biota.ID, priority int) {
	if id != 0 {
		v.items = append(v.items, publish.Item{ID: plan.ID(id), Level: publish.Level(min(max(priority, 1), int(publish.MaxPriority)))})
	}
}

// Control adds an object that the client gets exactly, with its private fields, and predicts.
func (v *View) Control(id biota.ID) {
	if id != 0 {
		v.items = append(v.items, publish.Item{ID: plan.ID(id), Level: publish.Controlled})
	}
}
