package biota_test

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/biota/biota"
)

// The model test's indexes, each beside a scan of the naive world.

func kidsOf(n *Node, add func(biota.Ref[Node])) {
	for _, kid := range n.Kids {
		add(kid.Ref())
	}
}

var (
	byKid    = biota.IndexOf(kidsOf)
	byWeight = biota.IndexAs(func(v Weighed, add func(int)) {
		if v.Weight()%4 != 0 {
			add(v.Weight() % 4)
		}
	})
	byBlend = biota.IndexOf(func(m *Mote, add func(int32)) { add(int32(2 * m.B)) })
)

func compareLookup[H interface{ ID() biota.ID }, K comparable](t *rapid.T, l biota.Lookup[H, K], key K, want []biota.ID) {
	var got []biota.ID
	for h := range l.All(key) {
		got = append(got, h.ID())
	}
	if first := append(want, 0)[0]; !slices.Equal(got, want) || l.Len(key) != len(want) || l.First(key).ID() != first {
		t.Fatalf("key %v: All gives %v, Len %d and First %v, want %v", key, got, l.Len(key), l.First(key), want)
	}
}

func (m *naive) scan(matches func(*naiveSlot) bool, typ int) []biota.ID {
	return slices.DeleteFunc(m.ids(alive, typ), func(id biota.ID) bool { return !matches(m.slot(id)) })
}

// lookUp asks only some of the worlds, since no answer may depend on earlier calls.
func (l *lockstep) lookUp(t *rapid.T) {
	m, kid, k := l.model, pick(t, l.model.nodes), small(t)
	parents := m.scan(func(s *naiveSlot) bool { return slices.Contains(s.node.Kids, kid.Own()) }, nodeType)
	weighing := append(m.scan(func(s *naiveSlot) bool { return int(s.mote.A)%4 == 1+k%3 }, moteType),
		m.scan(func(s *naiveSlot) bool { return int(s.node.Val)%4 == 1+k%3 }, nodeType)...)
	blended := m.scan(func(s *naiveSlot) bool { return s.mote.B == float32(k%2) }, moteType)
	for i, w := range l.worlds {
		if i != k%8 {
			compareLookup(t, byKid.In(w), kid, parents)
			compareLookup(t, byWeight.In(w), 1+k%3, weighing)
			compareLookup(t, byBlend.In(w), int32(2*(k%2)), blended)
		}
	}
}

// lookUpWhileDrawing holds the index to a scan of the blended world.
func (l *lockstep) lookUpWhileDrawing(t *rapid.T) {
	l.sweepIfPending(t)
	from := l.past[l.pickMoment(t)]
	for i, w := range l.worlds {
		w.Interpolate(from.snapshots[i], 0.5, func() {
			var halfway []biota.ID
			for r, m := range biota.All[Mote](w).Read() {
				if m.B == 0.5 {
					halfway = append(halfway, r.ID())
				}
			}
			compareLookup(t, byBlend.In(w), 1, halfway)
		})
	}
	l.lookUp(t)
}
