package biota_test

import (
	"fmt"
	"image"

	"github.com/biota/biota"
)

func ExampleGrid() {
	type Terrain struct{ Tiles biota.Grid[uint8] }

	s := biota.NewSchema()
	biota.RegisterSingleton[Terrain](s, "Terrain")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}
	terrain := biota.Singleton[Terrain](w)
	terrain.Write(w).Tiles = biota.NewGrid[uint8](2048, 1024)
	terrain.Write(w).Tiles.Set(5, 7, 1)

	before := w.Snapshot()
	terrain.Write(w).Tiles.Set(6, 7, 2) // copies one block, not the map
	if err := w.Restore(before); err != nil {
		panic(err)
	}

	for at, tile := range terrain.Read(w).Tiles.Within(image.Rect(5, 7, 7, 8)) {
		fmt.Println(at, tile)
	}
	// Output:
	// (5,7) 1
	// (6,7) 0
}

func ExampleList() {
	var orders biota.List[string]
	orders.Push("dig")
	orders.Push("build")

	plan := biota.Copy(orders) // assignment would only move it
	next, _ := orders.PopFront()
	fmt.Println(next, orders.Len(), plan.Len())
	// Output: dig 1 2
}

// With a key that starts with the tick, a Map is a queue of timers.
func ExampleMap() {
	type due struct{ Tick, Serial uint64 }
	var timers biota.Map[due, string]
	timers.Set(due{90, 1}, "respawn")
	timers.Set(due{30, 2}, "explode")
	timers.Set(due{30, 3}, "smoke")

	const now = 60
	for at, what := range timers.All() {
		if at.Tick > now {
			break
		}
		timers.Delete(at)
		fmt.Println(what)
	}
	fmt.Println(timers.Len(), "left")
	// Output:
	// explode
	// smoke
	// 1 left
}
