package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// ID is [plan.ID].
type ID = plan.ID

// Mode is how writes are tracked for snapshots.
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
}

// ErrPending is returned by a boundary that reads the state between a Destroy
// and the sweep.
var ErrPending = errors.New("a destroyed object awaits the sweep: call Sweep first")

// World is one game state. Its tables never move, so pointers to them last as
// long as it does.
type World struct {
	near   [nearTypes]lookup
	far    []lookup
	tables []Table // by type number; 0 stays empty, so the nil ID finds nothing
	top    *frame  // the newest snapshot

	// pulse changes whenever a running loop must look up: at a boundary, and
	// when an object goes. epoch changes only at a boundary.
	pulse, epoch uint64
	lastBoundary string
	recycled     []ID // since then
	hooks        int  // how many are running

	layout  *Layout
	options Options
	tick    uint64
	pcg     rand.PCG
	rand    *rand.Rand
	events  events
	age     uint64 // ticks ever ended, rolled back or not; only for freeing buffers

	history
	ownership
	sweeper
	checker *checker // nil unless Checked

	copier   plan.Copier
	crew     crew
	hashing  hashing
	copying  copying
	blender  blender
	indexing sync.Mutex // lets concurrent readers build the journal's indexes

	// Services is the root package's: it lies beside the state.
	Services map[unsafe.Pointer]any
}

// New returns an empty world, its singletons at their defaults.
func New(layout *Layout, options Options) *World {
	w := newBare(layout, options)
	w.seed()
	w.reopen()
	return w
}

// newBare returns a world without even its singletons.
func newBare(layout *Layout, options Options) *World {
	w := &World{layout: layout, options: options, tables: make([]Table, len(layout.kinds))}
	w.far = make([]lookup, max(len(w.tables)-nearTypes, 0))
	w.rand = rand.New(&w.pcg)
	w.copier.Schema = layout.schema
	w.journalCopier = plan.Copier{Schema: layout.schema, Reuse: true}
	w.finder.init()
	if options.Checked {
		w.checker = newChecker(w)
	}
	for number, kind := range layout.kinds[1:] {
		w.tables[number+1].init(w, kind)
	}
	return w
}

func (w *World) seed() {
	// PCG's first outputs follow its seed closely unless the seed is spread out.
	w.pcg.Seed(w.options.Seed*0x9e3779b97f4a7c15, w.options.Seed^0x6a09e667f3bcc909)
	for t := range w.Tables {
		if t.singleton {
			_, p := t.Alloc(true)
			t.setDefault(p)
		}
	}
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
		if t, slot := &w.tables[n], id.Slot(); t.holds(slot, id) {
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
func (w *World) Rand() *rand.Rand { return w.rand }

// RandState returns the high and low words of the PCG behind [World.Rand].
func (w *World) RandState() (hi, lo uint64) {
	var buf [20]byte
	b, _ := w.pcg.AppendBinary(buf[:0]) // cannot fail
	return binary.BigEndian.Uint64(b[4:]), binary.BigEndian.Uint64(b[12:])
}

// EndTick sweeps and moves on to the next tick.
func (w *World) EndTick() {
	w.sweep("EndTick")
	w.tick++
	w.events.rotate()
	if w.age++; w.age%tidyTicks == 0 {
		w.tidy()
	}
}

// tidyTicks is how long a buffer that is not needed is kept, give or take as
// much again.
const tidyTicks = 128

func (w *World) tidy() {
	w.notes.trim()
	w.held.trim()
	w.unowned.trim()
	w.doomed.trim()
	w.tidyHistory()
}

// RunHook calls a hook, within which a boundary panics.
func (w *World) RunHook(hook Hook, p unsafe.Pointer, self ID) {
	w.EnterHook()
	defer w.LeaveHook()
	hook(w, p, self)
}

// EnterHook starts a stretch in which a boundary panics.
func (w *World) EnterHook() { w.hooks++ }

// LeaveHook ends what [World.EnterHook] started.
func (w *World) LeaveHook() { w.hooks-- }

// Look is the boundary of a call that reads the whole state.
func (w *World) Look(call string) error {
	w.refuseInHook(call)
	if w.pending {
		return ErrPending
	}
	return w.cross(call)
}

// boundary ends the life of every pointer and running loop, for a call that
// does not mind the state that it finds.
func (w *World) boundary(call string) {
	w.refuseInHook(call)
	w.advance(call)
	if w.checker != nil {
		w.checker.findBypass(call)
	}
}

// advance is boundary without the checks.
func (w *World) advance(call string) {
	w.epoch++
	w.pulse++
	w.lastBoundary, w.recycled = call, w.recycled[:0]
}

// cross is boundary for a call that keeps the state.
func (w *World) cross(call string) error {
	w.boundary(call)
	if w.checker != nil {
		return w.checker.accept(call)
	}
	return nil
}

// reopen ends a boundary that changed objects or the journal.
func (w *World) reopen() {
	w.remember()
	if w.options.Mode == Bulk && w.top != nil {
		for t := range w.Tables {
			t.saveAll()
		}
	}
}

func (w *World) refuseInHook(call string) {
	if w.hooks > 0 {
		panic(fmt.Sprintf("biota: %s was called inside a hook, or the function of a Build: it is a boundary, so call it after that has returned", call))
	}
}

func must(call string, err error) {
	if err != nil {
		panic(fmt.Sprintf("biota: %s: %v", call, err))
	}
}
