package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

func ExampleWorld_Snapshot() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Health: 10})

	snap := w.Snapshot()
	defer snap.Release()
	r.Write(w).Health = 3
	fmt.Println(r.At(snap).Health, r.Read(w).Health)
	for change := range w.Changes(snap) {
		fmt.Println(change.ID == r.ID(), change.Kind)
	}

	if err := w.Restore(snap); err != nil {
		panic(err)
	}
	fmt.Println(r.Read(w).Health)
	// Output:
	// 10 3
	// true Modified
	// 10
}

func ExampleWorld_Interpolate() {
	type Ball struct {
		X float64 `biota:"lerp"`
	}
	s := biota.NewSchema()
	biota.Register[Ball](s, "Ball")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Ball{})

	before := w.Snapshot()
	r.Write(w).X = 8
	w.EndTick()

	w.Interpolate(before, 0.25, func() { fmt.Println("drawn at", r.Read(w).X) })
	fmt.Println("really at", r.Read(w).X)
	// Output:
	// drawn at 2
	// really at 8
}

func ExampleDiff() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	a, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(a, Critter{})
	b := a.Clone()
	r.Write(b).Health = 5

	fmt.Println(a.Checksum() == b.Checksum())
	for _, d := range biota.Diff(a, b) {
		fmt.Println(d.Path, d.A, d.B)
	}
	// Output:
	// false
	// Critter.Health 0 5
}

func ExampleChecked() {
	type Match struct{ Lives int }
	s := biota.NewSchema()
	biota.RegisterSingleton[Match](s, "Match", biota.Default(Match{Lives: 3}))
	w, err := biota.NewWorld(s, biota.Checked())
	if err != nil {
		panic(err)
	}

	defer func() { fmt.Println(recover()) }()
	match := biota.Singleton[Match](w)
	match.Read(w).Lives = 9
	w.EndTick()
	// Output:
	// biota: EndTick: Match.Lives changed from 3 to 9 in Match#0.1 without Write: call Write, not Read, and call it again after each boundary
}

func ExampleWorld_Predict() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Health: 10})
	w.Predict(func() {
		r.Destroy(w)
		w.EndTick()
		fmt.Println(w.Tick(), r.Alive(w))
	})
	fmt.Println(w.Tick(), r.Alive(w))
	// Output:
	// 1 false
	// 0 true
}

func ExampleWorld_Changes() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	old := biota.Create(w, Critter{Health: 10})
	before := w.Snapshot()
	defer before.Release()
	old.Destroy(w)
	biota.Create(w, Critter{Health: 5})
	w.EndTick()

	for change := range w.Changes(before) {
		r, _ := biota.RefOf[Critter](w, change.ID)
		fmt.Println(r, change.Kind, r.At(before), r.Read(w))
	}
	// Output:
	// Critter#0.1 Destroyed &{10} <nil>
	// Critter#1.1 Created <nil> &{5}
}

func ExampleWorld_Checksum() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Health: 10})
	sum := w.Checksum()
	r.Write(w).Health--
	fmt.Println(w.Checksum() == sum)
	r.Write(w).Health++
	fmt.Println(w.Checksum() == sum)
	// Output:
	// false
	// true
}

func ExampleWorld_Clone() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Health: 10})
	other := w.Clone()
	r.Write(other).Health = 1 // a handle is good in both
	fmt.Println(r.Read(w).Health, r.Read(other).Health)

	if err := other.CopyFrom(w); err != nil {
		panic(err)
	}
	fmt.Println(r.Read(other).Health)
	// Output:
	// 10 1
	// 10
}

func ExampleTracking() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s, biota.Tracking(biota.Bulk))
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Health: 10})
	w.Predict(func() { r.Read(w).Health = 0 }) // only Bulk sees a write that skips Write
	fmt.Println(r.Read(w).Health)
	// Output: 10
}
