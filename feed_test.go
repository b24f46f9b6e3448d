package biota_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/store"
)

// mirror is a listener that the store knows nothing of. It keeps a copy of a world,
// and reads a slot again only when the change feed has named it.
type mirror struct {
	world *biota.World
	slots map[*store.Table]map[uint32]mirrorSlot
	heard map[*store.Table]map[uint32]bool
	whole map[*store.Table]bool
}

type mirrorSlot struct {
	state uint32
	value any
}

func newMirror(w *biota.World) *mirror {
	m := &mirror{w, map[*store.Table]map[uint32]mirrorSlot{}, map[*store.Table]map[uint32]bool{}, map[*store.Table]bool{}}
	for t := range bridge.Store(w).Tables {
		m.heard[t], m.whole[t] = map[uint32]bool{}, true
		t.Listen(m)
	}
	return m
}

func (m *mirror) OnSlots(t *store.Table, _ store.SlotChange, page uint32, mask uint64) {
	for i := range uint32(64) {
		if mask&(1<<i) != 0 {
			m.heard[t][64*page+i] = true
		}
	}
}

func (m *mirror) OnTable(t *store.Table, _ store.TableChange) { m.whole[t] = true }

// catchUp reads what the feed has named.
func (m *mirror) catchUp() {
	for t, heard := range m.heard {
		if m.whole[t] {
			m.slots[t], m.whole[t] = map[uint32]mirrorSlot{}, false
			for slot := range uint32(t.Used()) {
				heard[slot] = true
			}
		}
		for slot := range heard {
			m.slots[t][slot] = readSlot(t, slot)
		}
		clear(heard)
		maps.DeleteFunc(m.slots[t], func(_ uint32, s mirrorSlot) bool { return s.state == store.Dead })
	}
}

func readSlot(t *store.Table, slot uint32) mirrorSlot {
	s := mirrorSlot{state: t.State(slot)}
	if s.state&store.Dead == 0 {
		switch v := t.Boxed(slot).(type) {
		case *Node:
			s.value = copyNode(*inModelForm(v))
		case *Mote:
			s.value = *v
		case *Ledger:
			s.value = Ledger{slices.Clone(v.Born), slices.Clone(v.Died), v.Sets}
		}
	}
	return s
}

// compare checks the mirror against the model, not against the world that it follows.
func (m *mirror) compare(t *rapid.T, model *naive) {
	m.catchUp()
	core := bridge.Store(m.world)
	same[any](t, "the mirror's ledger", m.slots[core.Table(ledgerType)][0].value, model.ledger)
	for _, typ := range []int{moteType, nodeType} {
		got := m.slots[core.Table(typ)]
		same(t, "slots in the mirror", len(got), len(model.slots[typ]))
		for i, s := range model.slots[typ] {
			want := mirrorSlot{state: s.gen}
			switch {
			case s.life != alive:
				want.state |= store.Dead
			case typ == moteType:
				want.value = s.mote
			default:
				want.value = s.node
			}
			if s.life == alive && s.worldOwned {
				want.state |= store.WorldOwned
			}
			if typ == nodeType || got[uint32(i)] != want {
				same(t, "a slot in the mirror", got[uint32(i)], want)
			}
		}
	}
}

func TestAListenerHearsEveryChangeInEveryMode(t *testing.T) {
	schema := modelSchema()
	rapid.Check(t, func(t *rapid.T) {
		l := newLockstep(t, schema)
		mirrors := make([]*mirror, len(l.worlds))
		// Bulk mode allows writes that nobody hears of before the next boundary.
		check := func(t *rapid.T, afterBoundary bool) {
			for i, w := range l.worlds {
				if mirrors[i] == nil || mirrors[i].world != w {
					mirrors[i] = newMirror(w)
				}
				if afterBoundary || biota.Mode(i) != biota.Bulk {
					mirrors[i].compare(t, l.model)
				}
			}
		}
		actions := l.actions()
		actions[""] = func(t *rapid.T) { check(t, false) }
		for _, name := range []string{"sweep", "end tick", "collect", "checksum", "snapshot", "draw"} {
			boundary := actions[name]
			actions[name] = func(t *rapid.T) {
				boundary(t)
				check(t, true)
			}
		}
		// A listener that reads the world in the middle must hear of the way back too.
		actions["read while drawing"] = func(t *rapid.T) {
			l.sweepIfPending(t)
			from := l.past[l.pickMoment(t)]
			for i, m := range mirrors {
				m.world.Interpolate(from.snapshots[i], 0.5, m.catchUp)
			}
			check(t, true)
		}
		check(t, true)
		t.Repeat(actions)
	})
}
