package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

func ExampleNewWorld() {
	type Door struct{ OnOpen func() }
	s := biota.NewSchema()
	biota.Register[Door](s, "Door")
	_, err := biota.NewWorld(s)
	fmt.Println(err)
	// Output:
	// biota: Door.OnOpen is a func(), which cannot be copied or saved: tag the field `biota:"-"`, or keep it in a service
}

func ExampleCreate() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Health: 10})
	r.Write(w).Health--
	fmt.Println(r, r.Read(w).Health)

	r.Destroy(w)
	fmt.Println(r.Read(w) == nil)
	// Output:
	// Critter#0.1 9
	// true
}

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

func ExampleSingleton() {
	type Match struct{ Lives int }
	s := biota.NewSchema()
	biota.RegisterSingleton[Match](s, "Match", biota.Default(Match{Lives: 3}))
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	biota.Singleton[Match](w).Write(w).Lives--
	fmt.Println(biota.Singleton[Match](w).Read(w).Lives)
	// Output: 2
}

func ExampleTable_WriteSpans() {
	type Bullet struct{ X, Y float64 }
	s := biota.NewSchema()
	biota.Register[Bullet](s, "Bullet")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Bullet{})
	for span := range biota.All[Bullet](w).WriteSpans() {
		for i := range span {
			span[i].X += 4
		}
	}
	fmt.Println(*r.Read(w))
	// Output: {4 0}
}

func ExampleRef_Recycle() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	old := biota.Create(w, Critter{Health: 7})
	respawned := old.Recycle(w)
	fmt.Println(old.Alive(w), respawned, respawned.Read(w).Health)
	// Output: false Critter#0.2 7
}

func ExampleSpawn() {
	type Bullet struct{ X, Y float64 }
	type Gunner struct{ Bullets []biota.Own[Bullet] }
	s := biota.NewSchema()
	biota.Register[Bullet](s, "Bullet")
	biota.Register[Gunner](s, "Gunner")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}
	prefabs := w.Clone() // a second, empty world with the same types

	gunner := biota.Create(prefabs, Gunner{Bullets: []biota.Own[Bullet]{biota.CreateOwned(prefabs, Bullet{})}})

	a, b := biota.Spawn(w, prefabs, gunner), biota.Spawn(w, prefabs, gunner)
	fmt.Println(a.Read(w).Bullets, b.Read(w).Bullets)
	// Output: [Bullet#0.1] [Bullet#1.1]
}

func ExampleCopy() {
	type Bag struct{ Items []string }
	a := Bag{Items: []string{"rope"}}
	b := biota.Copy(a)
	a.Items[0] = "torch"
	fmt.Println(b.Items)
	// Output: [rope]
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

func ExampleFieldOf() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	health := biota.FieldOf(
		func(c *Critter) *int32 { return &c.Health },
		func(w *biota.World, r biota.Ref[Critter], _, now int32) {
			if now <= 0 {
				r.Destroy(w)
			}
		})

	r := biota.Create(w, Critter{Health: 2})
	health.Set(w, r, health.Get(w, r)-2)
	fmt.Println(r.Alive(w))
	// Output: false
}

func ExampleEmit() {
	type Hit struct{ Damage int }
	s := biota.NewSchema()
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	biota.Emit(w, Hit{Damage: 4})
	w.EndTick()
	for hit := range biota.Events[Hit](w) {
		fmt.Println("play a sound for", hit.Damage)
	}
	// Output: play a sound for 4
}

func ExampleSetService() {
	type Tuning struct{ Gravity float64 }
	s := biota.NewSchema()
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	biota.SetService(w, &Tuning{Gravity: 9.8})
	fmt.Println(biota.Service[*Tuning](w).Gravity)
	// Output: 9.8
}
