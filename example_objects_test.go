package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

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

func ExampleAll() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	for health := range int32(3) {
		biota.Create(w, Critter{Health: 1 + health})
	}
	critters := biota.All[Critter](w)
	for ref, c := range critters.Write() {
		if c.Health--; c.Health == 0 {
			ref.Destroy(w) // safe inside a loop
		}
	}
	for ref, c := range critters.Read() {
		fmt.Println(ref, c.Health)
	}
	// Output:
	// Critter#1.1 1
	// Critter#2.1 2
}

func ExampleTable_Build() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.All[Critter](w).Build(func(c *Critter) { c.Health = 10 })
	fmt.Println(r.Read(w).Health)
	// Output: 10
}

func ExampleCast() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	id := biota.Create(w, Critter{Health: 10}).ID()
	if r, ok := biota.Cast[Critter](w, id); ok {
		fmt.Println(r.Read(w).Health)
		r.Destroy(w)
	}
	_, ok := biota.Cast[Critter](w, id)
	fmt.Println(ok)
	// Output:
	// 10
	// false
}

func ExampleWorld_Merge() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	level := w.Clone() // or a world that was loaded from a file
	boss := biota.Create(level, Critter{Health: 500})

	biota.Create(w, Critter{Health: 10})
	copies, err := w.Merge(level)
	if err != nil {
		panic(err)
	}
	here, _ := biota.Cast[Critter](w, copies[boss.ID()])
	fmt.Println(boss, "is", here, "with", here.Read(w).Health)
	// Output: Critter#0.1 is Critter#1.1 with 500
}

func ExampleWorld_DestroyAll() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	hero := biota.Create(w, Critter{Health: 10})
	rat := biota.Create(w, Critter{Health: 1})
	w.DestroyAll(hero.ID())
	fmt.Println(hero.Alive(w), rat.Alive(w))
	// Output: true false
}

func ExampleWorld_Rand() {
	w, err := biota.NewWorld(biota.NewSchema(), biota.Seed(7))
	if err != nil {
		panic(err)
	}

	var foreseen uint64
	w.Predict(func() { foreseen = w.Rand().Uint64() })
	fmt.Println(w.Rand().Uint64() == foreseen) // the prediction used nothing up

	w.Reseed(7)
	fmt.Println(w.Rand().Uint64() == foreseen)
	// Output:
	// true
	// true
}
