package biota

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// World is one game state: its objects, its tick, its random numbers and its
// snapshots. Make one with [NewWorld], and do not copy it.
type World struct{ core store.World }

func wrap(w *store.World) *World { return (*World)(unsafe.Pointer(w)) }

// Option sets up a world.
type Option struct{ apply func(*store.Options) }

// Seed seeds [World.Rand]. Without it the seed is 0.
func Seed(n uint64) Option { return Option{func(o *store.Options) { o.Seed = n }} }

// Checked makes each boundary panic, with the object and the field, if an object
// has changed without Write, if two fields share memory, or if an OnLoad changed
// the state. It also gives [World.Owners] its stacks. It doubles the world's
// memory and makes every boundary visit every object, so it is for tests and
// debugging.
func Checked() Option { return Option{func(o *store.Options) { o.Checked = true }} }

// Mode is how a world learns what was written. All modes give the same results.
type Mode int

const (
	// Adaptive is Journal, but copies a table whole when that is quicker: from about
	// an eighth written while few snapshots are kept, and from half under a long history.
	// It is the default.
	Adaptive = Mode(store.Adaptive)
	// Journal copies an object at the first Write after a snapshot.
	Journal = Mode(store.Journal)
	// Bulk counts every object as written at every boundary, so code may write
	// through any pointer. Boundaries then cost what the world holds.
	Bulk = Mode(store.Bulk)
)

// String returns the constant's name.
func (m Mode) String() string {
	if m < Adaptive || m > Bulk {
		return fmt.Sprintf("Mode(%d)", int(m))
	}
	return [...]string{"Adaptive", "Journal", "Bulk"}[m]
}

// Tracking chooses the world's [Mode].
func Tracking(m Mode) Option { return Option{func(o *store.Options) { o.Mode = store.Mode(m) }} }

// NewWorld returns an empty world. The error lists every fault of the schema,
// each with its path and its remedy.
func NewWorld(s *Schema, opts ...Option) (*World, error) {
	if s == nil {
		return nil, errors.New("biota: the schema is nil: make one with biota.NewSchema")
	}
	var options store.Options
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&options)
		}
	}
	if m := Mode(options.Mode); m < Adaptive || m > Bulk {
		return nil, fmt.Errorf("biota: Tracking was given %v: use Adaptive, Journal or Bulk", m)
	}
	layout, err := s.compile()
	if err != nil {
		return nil, err
	}
	return wrap(store.New(layout, options)), nil
}

// Sweep destroys the objects that nothing owns, runs OnDestroy for all that were
// destroyed, and frees their slots. It costs what was written and destroyed
// since the last sweep. It is a boundary.
func (w *World) Sweep() { w.core.Sweep() }

// EndTick sweeps, adds 1 to the tick and makes the tick's events those that
// [Events] yields. It is a boundary.
func (w *World) EndTick() { w.core.EndTick() }

// Tick returns how many ticks have ended.
func (w *World) Tick() uint64 { return w.core.Tick() }

// Len returns how many objects are alive, singletons aside. It visits each type.
func (w *World) Len() int { return w.core.Len() }

// Reset makes the world as [NewWorld] left it and ends all snapshots. It runs no
// hooks, and keeps the services. It is a boundary, and panics inside
// [World.Predict].
func (w *World) Reset() { w.core.Reset() }

// Rand returns the world's random numbers, whose state is restored, hashed and
// saved with the rest. The pointer is the same for the world's whole life.
func (w *World) Rand() *rand.Rand { return w.core.Rand() }

// Reseed puts [World.Rand] in the state that [Seed] gives a new world. A restore undoes it,
// and [World.Reset] still uses the world's first seed.
func (w *World) Reseed(n uint64) { w.core.Reseed(n) }

// DestroyAll destroys every object but the singletons, those in keep, and all that those
// own: a change of level inside a step. The world adopts each kept object that no spared
// one owns. IDs of dead objects are ignored.
//
// It is no boundary. The next sweep runs OnDestroy, and what that creates survives.
func (w *World) DestroyAll(keep ...ID) {
	ids := make([]store.ID, len(keep))
	for i, id := range keep {
		ids[i] = store.ID(id)
	}
	w.core.DestroyAll(ids)
}

// Clone returns an independent world with the same state and options, and with
// no snapshots or services. It copies every object. It is a boundary.
func (w *World) Clone() *World { return wrap(w.core.Clone()) }

// CopyFrom makes w what src.Clone would return, in the memory that w already has. It runs no
// hooks, and w keeps its options and services. w's snapshots end. It is a boundary of both.
//
// It returns an error and changes nothing if the schemas differ, if a destroyed object awaits
// the sweep in either world, if w is inside [World.Predict] or [World.Interpolate], or if an
// object cannot be copied.
func (w *World) CopyFrom(src *World) error { return callError("CopyFrom", w.core.CopyFrom(&src.core)) }

// SetService keeps v beside the world's state, under its type T. A service is
// never copied, restored, hashed or saved.
func SetService[T any](w *World, v T) {
	w.core.RefuseInParallel("SetService")
	if w.core.Services == nil {
		w.core.Services = map[unsafe.Pointer]any{}
	}
	w.core.Services[plan.Word[T]()] = v
}

// Service returns what [SetService] was last given for T, or else the zero T.
func Service[T any](w *World) T {
	v, _ := w.core.Services[plan.Word[T]()].(T)
	return v
}
