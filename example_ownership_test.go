package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

func ExampleCreateOwned() {
	type Bullet struct{ X, Y float64 }
	type Gunner struct{ Bullets []biota.Own[Bullet] }
	s := biota.NewSchema()
	biota.Register[Bullet](s, "Bullet")
	biota.Register[Gunner](s, "Gunner")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	gunner := biota.Create(w, Gunner{})
	bullet := biota.CreateOwned(w, Bullet{})
	g := gunner.Write(w)
	g.Bullets = append(g.Bullets, bullet)
	w.Sweep()
	fmt.Println(bullet.Alive(w), w.Owners(bullet.ID())[0].Path)

	gunner.Destroy(w)
	w.Sweep()
	fmt.Println(bullet.Alive(w))
	// Output:
	// true Gunner.Bullets[0]
	// false
}

func ExampleRef_Disown() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{})
	fmt.Println(w.RefCount(r.ID())) // the world owns it
	r.Disown(w)
	fmt.Println(w.RefCount(r.ID()), r.Alive(w))
	w.Sweep()
	fmt.Println(r.Alive(w))
	// Output:
	// 1
	// 0 true
	// false
}

func ExampleWorld_Collect() {
	type Ring struct{ Next biota.Own[Ring] }
	s := biota.NewSchema()
	biota.Register[Ring](s, "Ring")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	a := biota.CreateOwned(w, Ring{})
	a.Write(w).Next = biota.CreateOwned(w, Ring{Next: a})
	w.Sweep()
	fmt.Println(w.Leaks()[0].Cycle)
	fmt.Println(w.Collect(), w.Len())
	// Output:
	// [1#0.1 1#1.1]
	// 2 0
}
