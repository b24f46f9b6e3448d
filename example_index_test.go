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
