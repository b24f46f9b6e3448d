package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

func ExampleIndexOf() {
	type Wolf struct {
		Name string
		Prey biota.Ref[Wolf]
	}
	schema := biota.NewSchema()
	biota.Register[Wolf](schema, "Wolf")
	w, err := biota.NewWorld(schema)
	if err != nil {
		panic(err)
	}

	// In a game, these are package-level variables.
	byName := biota.IndexOf(func(v *Wolf, add func(string)) { add(v.Name) })
	byPrey := biota.IndexOf(func(v *Wolf, add func(biota.Ref[Wolf])) {
		if !v.Prey.IsNil() {
			add(v.Prey)
		}
	})

	stray := biota.Create(w, Wolf{Name: "Stray"})
	biota.Create(w, Wolf{Name: "Ash", Prey: stray})
	biota.Create(w, Wolf{Name: "Birch", Prey: stray})
	for hunter := range byPrey.In(w).All(stray) {
		fmt.Println(hunter.Read(w).Name)
	}

	w.Predict(func() {
		byName.In(w).First("Ash").Destroy(w)
		fmt.Println(byPrey.In(w).Len(stray))
	})
	fmt.Println(byPrey.In(w).Len(stray))
	// Output:
	// Ash
	// Birch
	// 1
	// 2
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
