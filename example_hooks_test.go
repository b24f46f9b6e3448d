package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

type Slime struct{ Size int }

// OnDestroy splits a slime into two smaller ones.
func (s *Slime) OnDestroy(w *biota.World, _ biota.ID) {
	if s.Size > 1 {
		biota.Create(w, Slime{Size: s.Size / 2})
		biota.Create(w, Slime{Size: s.Size / 2})
	}
}

func ExampleRegister() {
	s := biota.NewSchema()
	biota.Register[Slime](s, "Slime")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	biota.Create(w, Slime{Size: 4}).Destroy(w)
	w.EndTick() // its sweep runs the hook
	for _, slime := range biota.All[Slime](w).Read() {
		fmt.Println(slime.Size)
	}
	// Output:
	// 2
	// 2
}
