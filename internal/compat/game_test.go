package compat

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// The fixtures in testdata/4ec91d9 hold this game, so nothing in this file may
// change. A new kind of field gets a new game and new fixtures.

type Numbers struct {
	Bool bool
	I8   int8
	I16  int16
	I32  int32
	I64  int64
	Int  int
	U8   uint8
	U16  uint16
	U32  uint32
	U64  uint64
	Uint uint
	Ptr  uintptr
	F32  float32
	F64  float64
	C64  complex64
	C128 complex128
	Num  fixed.Num
}

// Handles has one field of each handle type.
type Handles struct {
	ID     biota.ID
	Ref    biota.Ref[Unit]
	Own    biota.Own[Item]
	Any    biota.Any[Named]
	AnyOwn biota.AnyOwn[Named]
}

// Command is the input. It has every kind of field that an input may have.
type Command struct {
	Numbers Numbers
	Handles Handles
	Aim     [2]int16
}

type Named interface{ Label() string }

type Unit struct {
	Name    string
	Numbers Numbers
	Handles Handles
	Born    time.Time
	Aim     [2]int16
	Bag     []biota.Own[Item]
	Seen    map[biota.ID]uint8
	Stock   map[string][]float64
	Route   *Waypoint
	Effects []Effect
	Note    any
	private int8
	Cache   func() `biota:"-"`
}

func (u *Unit) Label() string { return u.Name }

type Item struct {
	Name string
	Part biota.Own[Item]
}

func (i *Item) Label() string { return i.Name }

type Waypoint struct {
	At   fixed.Vec2
	Next *Waypoint
}

// Spark has no pointers, so its table is hashed and saved in bulk.
type Spark struct{ X, Life int32 }

type Flag struct{}

type Match struct {
	Round  int32
	Leader biota.Ref[Unit]
	Last   []Command
}

type Effect interface{ Strength() int32 }

type Burn struct {
	Heat int32
	From biota.Ref[Unit]
}

func (b Burn) Strength() int32 { return b.Heat }

type Shield struct {
	Layers []int32
	Prize  biota.Own[Item]
}

func (s *Shield) Strength() int32 { return int32(len(s.Layers)) }

const (
	players = 2
	ticks   = 90
)

var meta = save.Meta{Title: "Every kind", PlayTime: 90 * time.Second, Thumbnail: []byte("\x89PNG"), Extra: map[string]string{"mode": "hard"}}

func newGame() sim.Game[Command] {
	s := biota.NewSchema()
	biota.Register[Unit](s, "Unit", biota.Version(3), biota.Default(Unit{Name: "recruit", Aim: [2]int16{0, 1}}))
	biota.Register[Item](s, "Item")
	biota.Register[Spark](s, "Spark")
	biota.Register[Flag](s, "Flag")
	biota.RegisterSingleton[Match](s, "Match", biota.Default(Match{Round: 1}))
	biota.RegisterValue[Burn](s, "Burn", biota.Default(Burn{Heat: 5}))
	biota.RegisterValue[Shield](s, "Shield")
	biota.RegisterValue[int32](s, "int32")
	return sim.Game[Command]{Name: "kinds", Version: 2, Schema: s, Step: step}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyWorld(t *testing.T, opts ...biota.Option) *biota.World {
	w, err := biota.NewWorld(newGame().Schema, opts...)
	must(t, err)
	return w
}

// startingWorld returns the state that the saves hold and the replay starts from.
func startingWorld(t *testing.T, opts ...biota.Option) *biota.World {
	w := emptyWorld(t, append(opts, biota.Seed(11))...)
	// Spark's slot 0 is retired, and slot 1 is on its way. Playing there would take seconds.
	_, err := save.Read(strings.NewReader(`{"objects": [], "free": ["Spark#0.16777215", "Spark#1.16777212"]}`), w)
	must(t, err)

	reused, free := biota.Create(w, Unit{}), biota.Create(w, Unit{})
	ada, bo := biota.Create(w, Unit{Name: "Ada"}), biota.Create(w, Unit{Name: "Bo \"é\" \U0001f41b"})
	shared := biota.CreateOwned(w, Item{Name: "shared", Part: biota.CreateOwned(w, Item{Name: "part"})})
	alsoTheWorlds := biota.Create(w, Item{Name: "\xff is not UTF-8"}).Own()
	friend, _ := biota.As[Named](w, bo.ID())
	pet, _ := biota.As[Named](w, biota.CreateOwned(w, Unit{Name: "pet"}).ID())
	prize := biota.CreateOwned(w, Item{Name: "prize"})
	*ada.Write(w) = Unit{
		Name: "Ada", Numbers: numbers(1), Born: time.Unix(1700000000, 5).UTC(), Aim: [2]int16{-3, 4},
		Handles: Handles{shared.ID(), bo, shared, friend, pet.Own()},
		Bag:     []biota.Own[Item]{alsoTheWorlds, {}},
		Seen:    map[biota.ID]uint8{0: 1, reused.ID(): 2, free.ID(): 3, bo.ID(): 4},
		Stock:   map[string][]float64{"nil": nil, "": {}, "odd": {math.NaN(), math.Inf(-1), math.Copysign(0, -1), 5e-324}},
		Route:   &Waypoint{fixed.Vec2{X: fixed.Min, Y: fixed.Max}, &Waypoint{}},
		Effects: []Effect{Burn{2, bo}, &Burn{3, free}, &Shield{[]int32{1, 2}, prize}, (*Shield)(nil), nil},
		Note:    int32(-7), private: 9,
	}
	bo.Write(w).Handles = Handles{Ref: reused, Own: shared}
	biota.Singleton[Match](w).Write(w).Leader = ada
	biota.Create(w, Flag{})
	for i := range int32(300) { // enough to fill several pages
		if spark := biota.Create(w, Spark{X: i, Life: 1 + i%40}); i%7 == 3 {
			spark.Destroy(w)
		}
	}
	reused.Destroy(w)
	free.Destroy(w)
	w.EndTick()
	biota.Create(w, Unit{Name: "heir"})
	w.Rand().Uint64()
	w.EndTick()
	return w
}

// numbers returns a different value in every field, and for every n.
func numbers(n int) Numbers {
	return Numbers{
		n%2 == 1, int8(-n), int16(-300 - n), int32(-70000 - n), math.MinInt64 + int64(n), -5 - n,
		uint8(n), uint16(300 + n), uint32(70000 + n), math.MaxUint64 - uint64(n), uint(6 + n), uintptr(7 + n),
		float32(n) / 8, float64(-n) / 16, complex(float32(n), -1.5), complex(0.1, float64(n)), fixed.Num(n)<<31 + 1,
	}
}

// commands returns the inputs of the nth tick of the replay, given the starting world.
func commands(start *biota.World, n int) []sim.Input[Command] {
	handles := biota.Singleton[Match](start).Read(start).Leader.Read(start).Handles
	return []sim.Input[Command]{
		{Value: Command{numbers(n), handles, [2]int16{int16(n), -1}}, Present: true},
		{Value: Command{Numbers: numbers(n / 10)}, Present: n%30 < 20},
	}
}

// step copies the inputs into the state, so that the checksums cover all of them.
func step(w *biota.World, inputs []sim.Input[Command]) {
	match := biota.Singleton[Match](w).Write(w)
	match.Round++
	match.Last = nil
	for _, in := range inputs {
		if in.Present {
			match.Last = append(match.Last, in.Value)
		}
	}
	for ref, spark := range biota.All[Spark](w).Write() {
		if spark.Life--; spark.Life == 0 {
			ref.Destroy(w)
		}
	}
	biota.Create(w, Spark{X: int32(w.Rand().Uint64() >> 40), Life: 2})
	// The item that this replaces loses its only owner, unless it is the shared one.
	item := biota.CreateOwned(w, Item{Name: "new", Part: biota.CreateOwned(w, Item{})})
	match.Leader.Write(w).Handles.Own = item
}
