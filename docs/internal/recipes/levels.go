package recipes

import "github.com/biota/biota"

// campaign is a singleton, so it outlasts the levels.
type campaign struct {
	Level uint64
	Hero  biota.Ref[part]
}

func nextLevel(w *biota.World) {
	c := biota.Singleton[campaign](w).Write(w)
	c.Level++
	w.DestroyAll(c.Hero.ID()) // the hero stays, with all that it owns
	biota.Singleton[timers](w).Write(w).Due = biota.Map[alarm, healing]{}
	w.Reseed(c.Level) // so a level is the same however the last one went
	for range 5 * c.Level {
		biota.Create(w, monster{Health: 10 + w.Rand().Int32N(10)})
	}
}
