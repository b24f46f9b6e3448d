package inspect

import (
	"fmt"
	"net/http"
	"sort"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/internal/view"
	"github.com/biota/biota/sim"
)

// worldTimeline is a live world and the ticks that its history keeps.
type worldTimeline struct {
	world       *store.World
	history     *sim.History // may be nil
	objectTypes []objectType
	reader      *reader
	recent      map[store.Snapshot]*worldSource // each knows which slots were live
}

func newWorldTimeline(w *biota.World, history *sim.History) *worldTimeline {
	core := bridge.Store(w)
	t := &worldTimeline{world: core, history: history, recent: map[store.Snapshot]*worldSource{}}
	t.reader = newReader(core.Schema())
	for _, d := range core.Schema().Objects {
		t.objectTypes = append(t.objectTypes, objectType{name: d.Name, singleton: d.Role == plan.Singleton, handles: d.Type.Handles, owns: d.Owns})
	}
	return t
}

func (t *worldTimeline) depth() int {
	if t.history == nil {
		return 0
	}
	return t.history.Len()
}

// ago returns the snapshot of n records ago, or the zero one for the present.
func (t *worldTimeline) ago(n int) store.Snapshot {
	if n == 0 {
		return store.Snapshot{}
	}
	return bridge.Snapshot(t.history.Ago(n))
}

func (t *worldTimeline) tickAgo(n int) uint64 {
	if s := t.ago(n); s.Valid() {
		return s.Tick()
	}
	return t.world.Tick()
}

// distance returns how many records ago the newest state at or before a tick is.
func (t *worldTimeline) distance(tick uint64) (int, error) {
	if first, last := t.span(); tick < first || tick > last {
		return 0, errorWithStatus(http.StatusGone, "tick %d is not in the history, which holds ticks %d to %d", tick, first, last)
	}
	return sort.Search(t.depth(), func(n int) bool { return t.tickAgo(n) <= tick }), nil
}

func (t *worldTimeline) span() (first, last uint64) { return t.tickAgo(t.depth()), t.world.Tick() }

func (t *worldTimeline) at(tick uint64) (m statePair, err error) {
	n, err := t.distance(tick)
	if err != nil {
		return m, err
	}
	m.now = t.source(n)
	m.key, m.next = m.now.tick(), t.tickAgo(max(n-1, 0))
	m.label = fmt.Sprint("tick ", m.now.tick())
	if tick = m.now.tick(); tick > t.tickAgo(t.depth()) {
		n, err = t.distance(tick - 1)
		m.before = t.source(n)
		m.beforeName = fmt.Sprint("tick ", m.before.tick())
	}
	return m, err
}

func (t *worldTimeline) source(n int) *worldSource {
	at := t.ago(n)
	if !at.Valid() {
		at = store.Snapshot{}
	}
	s := t.recent[at]
	if s == nil {
		if len(t.recent) == 8 {
			clear(t.recent)
		}
		s = &worldSource{worldTimeline: t, moment: t.world.Moment(at)}
		s.walker.Visit = func(typ *plan.Type, id *plan.ID) *plan.Fault {
			if *id != 0 {
				s.found = append(s.found, handle{*id, typ.Strong})
			}
			return nil
		}
		t.recent[at] = s
	}
	return s
}

// worldSource is a live world or a snapshot of one. It crosses no boundary, so it
// works while a destruction is pending.
type worldSource struct {
	*worldTimeline
	moment *store.Moment
	walker plan.HandleWalker
	found  []handle
}

func (s *worldSource) tick() uint64 {
	tick, _ := s.moment.Clock()
	return tick
}

func (s *worldSource) random() string {
	_, pcg := s.moment.Clock()
	state, _ := pcg.MarshalBinary() // cannot fail
	return fmt.Sprintf("%x", state[len("pcg:"):])
}

func (s *worldSource) types() []objectType { return s.objectTypes }

func (s *worldSource) live(number int) (slotBits, int) { return s.moment.Live(s.world.Table(number)) }

func (s *worldSource) state(number int, slot uint32) uint32 {
	return s.moment.State(s.world.Table(number), slot)
}

// bytes is of the present. What objects point at is estimated from a few of them.
func (s *worldSource) bytes(number int) int64 {
	const samples = 16
	t := s.world.Table(number)
	typ, n := t.Decl().Type, min(t.Len(), samples)
	if !typ.Pointers || n == 0 {
		return t.Bytes()
	}
	var reach int64
	meter := plan.Meter{Schema: s.world.Schema(), Rough: true}
	for i := range n {
		slot, _ := t.Nth(i * t.Len() / n)
		reach += meter.Reach(typ, t.At(slot))
	}
	return t.Bytes() + reach*int64(t.Len())/int64(n)
}

func (s *worldSource) place(id plan.ID) (*plan.Type, unsafe.Pointer) {
	t := s.world.Table(id.Number())
	return t.Decl().Type, s.moment.At(t, id.Slot())
}

func (s *worldSource) value(id plan.ID) view.Value { return s.resolve(s.place(id)) }

func (s *worldSource) resolve(t *plan.Type, p unsafe.Pointer) view.Value {
	return resolve(&plan.View{Schema: s.world.Schema(), Type: t, At: p}, s.reader)
}

func (s *worldSource) handles(dst []handle, id plan.ID, ownedOnly bool) []handle {
	s.found, s.walker.OwnedOnly = dst, ownedOnly
	_ = s.walker.Walk(s.place(id)) // a pointer cycle only cuts the list short
	dst, s.found = s.found, nil
	return dst
}
