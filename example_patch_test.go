package biota_test

import (
	"errors"
	"fmt"

	"github.com/biota/biota"
)

func ExampleWorld_Patch() {
	type Board struct{ Marks [9]byte }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Board](schema, "Board")
	w, err := biota.NewWorld(schema)
	if err != nil {
		panic(err)
	}
	board := biota.Singleton[Board](w)

	// Try each move from one position, and keep what it did.
	start := w.Snapshot()
	defer start.Release()
	var moves []biota.Patch
	for square := range 9 {
		board.Write(w).Marks[square] = 1
		move, err := w.Patch(start)
		if err := errors.Join(err, w.Restore(start)); err != nil {
			panic(err)
		}
		moves = append(moves, move)
	}

	fmt.Println(w.Apply(moves[4]), board.Read(w).Marks)
	fmt.Println(errors.Is(w.Apply(moves[0]), biota.ErrMismatch))
	// Output:
	// <nil> [0 0 0 0 1 0 0 0 0]
	// true
}

func ExamplePatch_MarshalBinary() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	elsewhere := w.Clone()
	start := w.Snapshot()
	defer start.Release()
	r := biota.Create(w, Critter{Health: 10})
	sent, err := w.Patch(start)
	if err != nil {
		panic(err)
	}
	data, err := sent.MarshalBinary()
	if err != nil {
		panic(err)
	}

	var received biota.Patch
	if err := received.UnmarshalBinary(data); err != nil {
		panic(err)
	}
	fmt.Println(elsewhere.Apply(received), r.Read(elsewhere).Health)
	// Output: <nil> 10
}
