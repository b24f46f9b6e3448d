package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

// Unit is embedded in each type that fights for a team.
type Unit struct{ Team string }

func (u *Unit) Base() *Unit { return u }

type Fighter interface{ Base() *Unit }

type Archer struct{ Unit }

type Tower struct{ Unit }

var byTeam = biota.IndexAs(func(f Fighter, add func(string)) { add(f.Base().Team) })

func ExampleIndexAs() {
	s := biota.NewSchema()
	biota.Register[Archer](s, "Archer")
	biota.Register[Tower](s, "Tower")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	biota.Create(w, Archer{Unit{Team: "red"}})
	biota.Create(w, Archer{Unit{Team: "blue"}})
	biota.Create(w, Tower{Unit{Team: "red"}})
	for fighter := range byTeam.In(w).All("red") {
		_, isTower := fighter.Read(w).(*Tower)
		fmt.Println(isTower)
	}
	// Output:
	// false
	// true
}
