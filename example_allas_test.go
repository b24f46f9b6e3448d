package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

type Cargo interface{ Weight() int }

type Chest struct{ Kilos int }

func (c *Chest) Weight() int { return c.Kilos }

type Barrel struct{ Kilos int }

func (b *Barrel) Weight() int { return b.Kilos }

func ExampleAllAs() {
	s := biota.NewSchema()
	biota.Register[Chest](s, "Chest")
	biota.Register[Barrel](s, "Barrel")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	biota.Create(w, Chest{Kilos: 10})
	biota.Create(w, Barrel{Kilos: 20})
	for handle, cargo := range biota.AllAs[Cargo](w).Read() {
		_, isChest := biota.Cast[Chest](w, handle.ID())
		fmt.Println(cargo.Weight(), isChest)
	}
	// Output:
	// 20 false
	// 10 true
}
