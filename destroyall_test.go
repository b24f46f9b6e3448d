package biota_test

import (
	"testing"

	"github.com/biota/biota"
)

func TestDestroyAllSparesSingletonsTheKeptAndWhatThoseOwn(t *testing.T) {
	inEachMode(t, func(t *testing.T, w *biota.World) {
		sword, trophy, pet := biota.CreateOwned(w, Item{}), biota.CreateOwned(w, Item{}), biota.CreateOwned(w, Item{})
		hero := biota.CreateOwned(w, owning(0, sword))
		level := biota.Create(w, owning(1, hero, sword, pet))
		gone := biota.Create(w, Item{})
		gone.Destroy(w)
		biota.Singleton[Rules](w).Write(w).Best = trophy
		w.Sweep()
		before, s := w.Checksum(), w.Snapshot()

		var debris biota.Ref[Mote]
		biota.SetService(w, script{destroy: func(it *Item, _ biota.ID) {
			if it.N == 1 {
				debris = biota.Create(w, Mote{})
			}
		}})
		for range biota.All[Item](w).Read() { // it is no boundary
			w.DestroyAll(hero.ID(), sword.ID(), gone.ID(), 0)
		}
		equal(t, level.Alive(w) || pet.Alive(w), false)
		w.EndTick()
		equal(t, hero.Alive(w) && sword.Alive(w) && trophy.Alive(w) && debris.Alive(w), true)
		equal(t, w.Len(), 4)
		equal(t, w.Owners(hero.ID())[0].Path, "world")
		equal(t, w.RefCount(sword.ID()), 1) // the hero's alone

		succeeds(t, w.Restore(s))
		equal(t, w.Checksum(), before)
	})
}
