//go:build !js

package inspecttest

import (
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/sim"
)

type Mood uint8

func (m Mood) String() string { return [...]string{"calm", "hungry", "asleep"}[m] }

type Errand struct {
	Mood Mood
	Wait time.Duration
}

// Goat has the sorts of field that Critters lacks.
type Goat struct {
	Name   string
	Health int32
	Pos    fixed.Vec2
	Mood   Mood
	Errand Errand
	Fed    time.Time
	Tag    uint64
	Kids   []biota.Own[Goat]
}

type Crop struct{ Days int }

var (
	crops = biota.NewCatalog[Crop]("Crops")
	kale  = crops.Add("kale", Crop{60})
	wheat = crops.Add("wheat", Crop{120})
)

type Plot struct {
	Crop  biota.Def[Crop]
	Water uint8
}

// Land has a million cells.
type Land struct {
	Best     biota.Def[Crop]
	Plots    biota.Grid[Plot]
	Visitors biota.List[biota.Ref[Goat]]
	Harvests biota.Map[string, int]
}

// farm is a small game whose history has every tenth tick. It has two inspectors, of
// which the second cannot pause it.
type farm struct {
	url, uncontrolledURL string

	mu     sync.Mutex // held for each frame; holding it is a breakpoint
	w      *biota.World
	paused bool
}

func newFarmWorld(t *testing.T) *biota.World {
	t.Helper()
	s := biota.NewSchema()
	biota.Register[Goat](s, "Goat")
	biota.RegisterCatalog(s, crops)
	biota.RegisterSingleton[Land](s, "Land")
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	noon := time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)
	nanny := biota.Create(w, Goat{Name: "Nanny", Health: 50, Fed: noon.Add(510 * time.Millisecond), Tag: math.MaxUint64})
	nanny.Write(w).Kids = []biota.Own[Goat]{
		biota.CreateOwned(w, Goat{Name: "Billy", Health: 5, Mood: 1, Fed: noon.Add(500 * time.Millisecond), Tag: math.MaxUint64 - 1}),
		biota.CreateOwned(w, Goat{Name: "Clover", Health: 20, Errand: Errand{2, 1500 * time.Millisecond}, Fed: noon, Tag: math.MaxUint64 - 2}),
		biota.CreateOwned(w, Goat{Name: "Dot", Health: 30, Pos: fixed.Vec2{Y: fixed.MustParse("0.1") - 1}}),
	}
	return w
}

func land(w *biota.World) *Land { return biota.Singleton[Land](w).Write(w) }

func plantLand(w *biota.World) {
	l := land(w)
	l.Best, l.Plots = wheat, biota.NewGrid[Plot](1024, 1024)
	l.Plots.Set(700, 900, Plot{kale, 3})
	for goat := range biota.All[Goat](w).Read() {
		l.Visitors.Push(goat)
	}
	for day := range 500 {
		l.Harvests.Set(fmt.Sprintf("day %03d", day), day*day)
	}
}

func startFarm(t *testing.T) *farm {
	t.Helper()
	f := &farm{w: newFarmWorld(t)}
	plantLand(f.w)
	history := sim.NewHistory(f.w, 5)
	step := func() error {
		if f.w.Tick()%10 == 0 {
			history.Record()
		}
		for _, goat := range biota.All[Goat](f.w).Write() {
			goat.Pos.X += fixed.MustParse("1000.015625")
		}
		f.w.EndTick()
		return nil
	}
	for range 100 {
		_ = step()
	}
	listen := func(opts ...inspect.Option) (*inspect.Inspector, string) {
		in := inspect.New(f.w, append(opts, inspect.Title("Farm"), inspect.History(history))...)
		t.Cleanup(func() { in.Close() })
		url, err := in.Listen("127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		return in, url
	}
	var inspectors [2]*inspect.Inspector
	inspectors[0], f.url = listen(inspect.Controls(&f.paused, step))
	inspectors[1], f.uncontrolledURL = listen()

	var loop sync.WaitGroup
	t.Cleanup(loop.Wait)
	loop.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(4 * time.Millisecond) {
			f.do(func() {
				inspectors[0].Poll()
				if inspectors[1].Poll(); !f.paused {
					_ = step()
				}
			})
		}
	})
	return f
}

// do calls change between two frames.
func (f *farm) do(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *farm) tick() (tick uint64) {
	f.do(func() { tick = f.w.Tick() })
	return tick
}
