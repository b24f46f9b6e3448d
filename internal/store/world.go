package store

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// ID is [plan.ID].
type ID = plan.ID

// Mode is how writes are tracked.
type Mode int

// The modes, as the root package describes them.
const (
	Adaptive Mode = iota
	Journal
	Bulk
)

// Options are a world's settings.
type Options struct {
	Seed    uint64
	Checked bool
	Mode    Mode

	skipOnLoad bool // see [World.BlankForDiff]
}

// World is one game state. Its tables never move, so a pointer to one lasts as
// long as the world does.
type World struct {
	lookups lookups // where a handle finds its table; first, for the shortest code
	tables  []Table // by type number; 0 stays empty, so the nil ID finds nothing
	layout  *Layout
	options Options

	tick   uint64
	pcg    rand.PCG   // the random state
	rand   *rand.Rand // draws from pcg
	events events

	boundaries boundaries   // what ends pointers and running loops
	history    history      // the snapshots
	ownership  ownership    // the counts of Own handles
	sweeper    sweeper      // what the next sweep has to do
	checksum   checksum     // the cached hashes
	checker    *checker     // finds misuse; nil unless Checked
	indexes    indexes      // those that follow this world
	parallel   parallelLoop // the one that is running
	patches    *patcher     // nil before the first
	blender    blender      // what a running Interpolate has changed

	reservedGens uint32 // see [World.ReserveGenerations]

	copier  plan.Copier // for the values that enter the world
	workers workers     // shares large jobs with a second core

	// Services belongs to the root package. It is not part of the state.
	Services map[unsafe.Pointer]any
}

// New returns an empty world, its singletons at their defaults.
func New(layout *Layout, options Options) *World {
	w := newWithoutSingletons(layout, options)
	w.Reseed(options.Seed)
	for t := range w.Tables {
		if t.singleton {
			_, p := t.Alloc(true)
			t.setDefault(p)
		}
	}
	w.endBoundary()
	return w
}

func newWithoutSingletons(layout *Layout, options Options) *World {
	w := &World{layout: layout, options: options, tables: make([]Table, len(layout.types))}
	w.lookups.far = make([]lookup, max(len(w.tables)-nearTypes, 0))
	w.rand = rand.New(&w.pcg)
	w.copier.Schema = layout.schema
	for number, reg := range layout.types[1:] {
		w.tables[number+1].init(w, reg)
	}
	w.history.init(w)
	w.sweeper.world = w
	w.checksum.world = w
	if options.Checked {
		w.checker = newChecker(w)
	}
	w.ownership.init(w)
	return w
}

// Reseed sets the random state from a seed.
func (w *World) Reseed(seed uint64) {
	w.RefuseInParallel("Reseed")
	// PCG's first outputs follow its seed closely unless the seed is spread out.
	w.pcg.Seed(seed*0x9e3779b97f4a7c15, seed^0x6a09e667f3bcc909)
}

// Schema describes the world's types.
func (w *World) Schema() *plan.Schema { return w.layout.schema }

// Tables yields the tables by type name.
func (w *World) Tables(yield func(*Table) bool) {
	for i := 1; i < len(w.tables); i++ {
		if !yield(&w.tables[i]) {
			return
		}
	}
}

// Table returns the table of a type number from 1 up.
func (w *World) Table(number int) *Table { return &w.tables[number] }

// Locate returns the table and slot of a live object, or nil.
func (w *World) Locate(id ID) (*Table, uint32) {
	if n := id.Number(); n < len(w.tables) {
		if t, slot := &w.tables[n], id.Slot(); t.has(slot, id) {
			return t, slot
		}
	}
	return nil, 0
}

// Len counts the live objects, singletons aside.
func (w *World) Len() (n int) {
	for t := range w.Tables {
		if !t.singleton {
			n += t.n
		}
	}
	return n
}

// Tick counts the ticks that have ended.
func (w *World) Tick() uint64 { return w.tick }

// Rand draws from the world's random state.
func (w *World) Rand() *rand.Rand {
	w.RefuseInParallel("Rand")
	return w.rand
}

// RandState returns the high and low words of the PCG behind [World.Rand].
func (w *World) RandState() (hi, lo uint64) {
	return wordsOf(&w.pcg)
}

func wordsOf(pcg *rand.PCG) (hi, lo uint64) {
	var buf [20]byte
	b, _ := pcg.AppendBinary(buf[:0]) // cannot fail
	return binary.BigEndian.Uint64(b[4:]), binary.BigEndian.Uint64(b[12:])
}

// trimTicks is how often buffers that have gone unused are freed. So one is kept
// for between one and two times as many ticks.
const trimTicks = 128

// EndTick sweeps and moves on to the next tick.
func (w *World) EndTick() {
	w.sweeper.sweep("EndTick")
	w.tick++
	w.events.rotate()
	if w.blender.running > 0 {
		return // it holds the addresses of objects, which may be in blocks that are empty for now
	}
	if w.history.age++; w.history.age%trimTicks == 0 {
		for t := range w.Tables {
			t.trim()
		}
		if w.checker != nil {
			w.checker.trim()
		}
		w.indexes.prune()
		w.ownership.trim()
		w.sweeper.trim()
		w.history.trim()
	}
}

// must turns an error of the public call into its panic.
func must(call string, err error) {
	if err != nil {
		panic(fmt.Sprintf("biota: %s: %v", call, err))
	}
}
