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

type Solid interface{ Place() *Vec }

func (c *Critter) Place() *Vec { return &c.Pos }
func (b *Bullet) Place() *Vec  { return &b.Pos }

func arena(opts ...biota.Option) *biota.World {
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter", biota.Rank(1))
	biota.Register[Bullet](s, "Bullet", biota.Rank(2))
	biota.RegisterSingleton[Match](s, "Match", biota.Default(Match{Lives: 3}))
	biota.RegisterValue[Drag](s, "Drag")
	w, err := biota.NewWorld(s, opts...)
	if err != nil {
		panic(err)
	}
	return w
}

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
	w := arena()
	prey := biota.Create(w, Critter{Health: 1})
	biota.Create(w, Critter{Health: 5, Target: prey})

	w.Predict(func() { // leaves no trace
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
	w := arena()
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
	w := arena()
	gunner := biota.Create(w, Critter{})
	bullet := biota.CreateOwned(w, Bullet{})
	c := gunner.Write(w)
	c.Bullets = append(c.Bullets, bullet)
	w.Sweep()
	fmt.Println(bullet.Alive(w), w.Owners(bullet.ID())[0].Path)

	gunner.Destroy(w)
	w.Sweep()
	fmt.Println(bullet.Alive(w))
	// Output:
	// true Critter.Bullets[0]
	// false
}

func ExampleSingleton() {
	w := arena()
	biota.Singleton[Match](w).Write(w).Lives--
	fmt.Println(biota.Singleton[Match](w).Read(w).Lives)
	// Output: 2
}

func ExampleTable_WriteSpans() {
	w := arena()
	r := biota.Create(w, Bullet{})
	for span := range biota.All[Bullet](w).WriteSpans() {
		for i := range span {
			span[i].Pos.X += 4
		}
	}
	fmt.Println(r.Read(w).Pos)
	// Output: {4 0}
}

func ExampleAllAs() {
	w := arena()
	biota.Create(w, Critter{Pos: Vec{1, 1}})
	biota.Create(w, Bullet{Pos: Vec{2, 2}})
	for handle, solid := range biota.AllAs[Solid](w).Read() {
		_, isCritter := biota.Cast[Critter](w, handle.ID())
		fmt.Println(*solid.Place(), isCritter)
	}
	// Output:
	// {2 2} false
	// {1 1} true
}

func ExampleAs() {
	w := arena()
	bullet := biota.Create(w, Bullet{})
	target, ok := biota.As[Solid](w, bullet.ID())
	target.Write(w).Place().X = 3
	fmt.Println(ok, bullet.Read(w).Pos)
	// Output: true {3 0}
}

func ExampleRef_Recycle() {
	w := arena()
	old := biota.Create(w, Critter{Health: 7})
	respawned := old.Recycle(w)
	fmt.Println(old.Alive(w), respawned, respawned.Read(w).Health)
	// Output: false Critter#0.2 7
}

func ExampleSpawn() {
	prefabs, w := arena(), arena()
	gunner := biota.Create(prefabs, Critter{Bullets: []biota.Own[Bullet]{biota.CreateOwned(prefabs, Bullet{})}})

	a, b := biota.Spawn(w, prefabs, gunner), biota.Spawn(w, prefabs, gunner)
	fmt.Println(a.Read(w).Bullets, b.Read(w).Bullets)
	// Output: [Bullet#0.1] [Bullet#1.1]
}

func ExampleCopy() {
	a := Critter{Forces: []Force{Drag{0.5}}}
	b := Critter{Forces: biota.Copy(a.Forces)}
	a.Forces[0] = Drag{0}
	fmt.Println(b.Forces)
	// Output: [{0.5}]
}

func ExampleWorld_Collect() {
	type Ring struct{ Next biota.Own[Ring] }
	s := biota.NewSchema()
	biota.Register[Ring](s, "Ring")
	w, _ := biota.NewWorld(s)

	a := biota.CreateOwned(w, Ring{})
	a.Write(w).Next = biota.CreateOwned(w, Ring{Next: a})
	w.Sweep()
	fmt.Println(w.Leaks()[0].Cycle)
	fmt.Println(w.Collect(), w.Len())
	// Output:
	// [1#0.1 1#1.1]
	// 2 0
}

func ExampleWorld_Snapshot() {
	w := arena()
	r := biota.Create(w, Critter{Health: 10})

	s := w.Snapshot()
	defer s.Release()
	r.Write(w).Health = 3
	fmt.Println(r.At(s).Health, r.Read(w).Health)
	for change := range w.Changes(s) {
		fmt.Println(change.ID == r.ID(), change.Kind)
	}

	if err := w.Restore(s); err != nil {
		panic(err)
	}
	fmt.Println(r.Read(w).Health)
	// Output:
	// 10 3
	// true Modified
	// 10
}

func ExampleWorld_Interpolate() {
	w := arena()
	r := biota.Create(w, Critter{})

	before := w.Snapshot()
	r.Write(w).Pos.X = 8
	w.EndTick()

	w.Interpolate(before, 0.25, func() { fmt.Println("drawn at", r.Read(w).Pos) })
	fmt.Println("really at", r.Read(w).Pos)
	// Output:
	// drawn at {2 0}
	// really at {8 0}
}

func ExampleDiff() {
	a := arena()
	r := biota.Create(a, Critter{})
	b := a.Clone()
	r.Write(b).Pos.Y = 0.5

	fmt.Println(a.Checksum() == b.Checksum())
	for _, d := range biota.Diff(a, b) {
		fmt.Println(d.Path, d.A, d.B)
	}
	// Output:
	// false
	// Critter.Pos.Y 0 0.5
}

func ExampleEmit() {
	type Hit struct{ Damage int }
	w := arena()
	biota.Emit(w, Hit{Damage: 4})
	w.EndTick()
	for hit := range biota.Events[Hit](w) {
		fmt.Println("play a sound for", hit.Damage)
	}
	// Output: play a sound for 4
}

func ExampleFieldOf() {
	health := biota.FieldOf(
		func(c *Critter) *int32 { return &c.Health },
		func(w *biota.World, r biota.Ref[Critter], _, now int32) {
			if now <= 0 {
				r.Destroy(w)
			}
		})

	w := arena()
	r := biota.Create(w, Critter{Health: 2})
	health.Set(w, r, health.Get(w, r)-2)
	fmt.Println(r.Alive(w))
	// Output: false
}

func ExampleChecked() {
	defer func() { fmt.Println(recover()) }()
	w := arena(biota.Checked())
	match := biota.Singleton[Match](w)
	match.Read(w).Lives = 9
	w.EndTick()
	// Output:
	// biota: EndTick: Match.Lives changed from 3 to 9 in Match#0.1 without Write: call Write, not Read, and call it again after each boundary
}

func ExampleSetService() {
	type Tuning struct{ Gravity float64 }
	w := arena()
	biota.SetService(w, &Tuning{Gravity: 9.8})
	fmt.Println(biota.Service[*Tuning](w).Gravity)
	// Output: 9.8
}
