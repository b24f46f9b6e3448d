package biota_test

import (
	"fmt"
	"io"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

type Vec struct{ X, Y float64 }

type Critter struct {
	Pos     Vec                 `biota:"lerp"`
	Health  int32               `biota:"was=HP"`
	Target  biota.Ref[Critter]  // weak: reads nil once the target is gone
	Bullets []biota.Own[Bullet] // strong: append, slice and assign freely
	Forces  []Force             // interface values, copied and saved with the critter
}

type Bullet struct{ Pos Vec }

type Force interface{ Apply(v Vec) Vec }

type Drag struct{ Factor float64 }

func (d Drag) Apply(v Vec) Vec { return Vec{v.X * d.Factor, v.Y * d.Factor} }

type Match struct{ Lives int }

func step(w *biota.World) {
	for ref, c := range biota.All[Critter](w).Write() {
		if t := c.Target.Write(w); t != nil {
			t.Health--
		}
		if c.Health <= 0 {
			ref.Destroy(w)
		}
	}
	w.EndTick()
}

func Example() {
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter", biota.Rank(1))
	biota.Register[Bullet](s, "Bullet", biota.Rank(2))
	biota.RegisterSingleton[Match](s, "Match", biota.Default(Match{Lives: 3}))
	biota.RegisterValue[Drag](s, "Drag")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	prey := biota.Create(w, Critter{Health: 1})
	biota.Create(w, Critter{Health: 5, Target: prey})

	w.Predict(func() { // everything in here is undone
		step(w)
		step(w)
		fmt.Println("in two ticks:", prey.Alive(w))
	})
	fmt.Println("now:", prey.Alive(w))

	fmt.Println(save.Write(io.Discard, w))
	// Output:
	// in two ticks: false
	// now: true
	// <nil>
}
