package recipes

import "github.com/biota/biota"

type door struct {
	State   biota.Def[doorState]
	Since   uint64 // the tick at which it entered that state
	Pressed bool
}

// doorState is not part of the game's state, so it may hold a function.
type doorState struct {
	Next func(d *door, ticks uint64) biota.Def[doorState] // nil to stay
}

var (
	doorStates = biota.NewCatalog[doorState]("DoorStates")
	shut       = doorStates.Add("shut", doorState{})
	open       = doorStates.Add("open", doorState{})
)

// The states name each other, so they are filled in once both exist.
func init() {
	shut.Get().Next = func(d *door, _ uint64) (next biota.Def[doorState]) {
		if d.Pressed {
			next = open
		}
		return next
	}
	open.Get().Next = func(d *door, ticks uint64) (next biota.Def[doorState]) {
		if !d.Pressed && ticks >= 60 {
			next = shut
		}
		return next
	}
}

func runDoors(w *biota.World) {
	for ref, d := range biota.All[door](w).Read() {
		if next := d.State.Get().Next(d, w.Tick()-d.Since); !next.IsNil() {
			d := ref.Write(w)
			d.State, d.Since = next, w.Tick()
		}
	}
}
