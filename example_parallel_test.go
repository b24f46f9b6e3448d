package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

func ExampleTable_WriteParallel() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Health: 10})
	biota.All[Critter](w).WriteParallel(func(_ biota.Ref[Critter], c *Critter) { c.Health++ })
	fmt.Println(r.Read(w).Health)
	// Output: 11
}

func ExampleTable_ReadParallel() {
	type Fish struct {
		Depth  int
		Leader biota.Ref[Fish]
	}
	schema := biota.NewSchema()
	biota.Register[Fish](schema, "Fish")
	w, err := biota.NewWorld(schema)
	if err != nil {
		panic(err)
	}
	school := biota.All[Fish](w)
	first := school.Create(Fish{Depth: 10})
	last := school.Create(Fish{Depth: 2, Leader: first})

	// Decide on all cores, then act in slot order.
	dives := make([]int, school.Len())
	school.ReadParallel(func(i int, _ biota.Ref[Fish], f *Fish) {
		if leader := f.Leader.Read(w); leader != nil {
			dives[i] = (leader.Depth - f.Depth) / 2
		}
	})
	i := 0
	for _, f := range school.Write() {
		f.Depth += dives[i]
		i++
	}

	// Work that needs only the object itself can write on all cores.
	school.WriteParallel(func(_ biota.Ref[Fish], f *Fish) { f.Depth++ })
	fmt.Println(first.Read(w).Depth, last.Read(w).Depth)
	// Output: 11 7
}
