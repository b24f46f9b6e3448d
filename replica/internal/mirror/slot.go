package mirror

import (
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/object"
)

// maxSpare is how many unused samples of one type are kept.
const maxSpare = 4096

// sample is what a slot held at one frame.
type sample struct {
	object.Value
	frame      uint64
	id         plan.ID        // 0 if it held nothing
	layout     *object.Layout // nil then
	controlled bool
	rested     bool // the object stood still until one frame before

	base, oldest uint64  // the frames of its baseline, and of the one before if it had two; 0 for none
	from         float64 // drawing moves towards it no sooner than this frame
}

func (s *sample) sameAs(other *sample) bool {
	return s.id == other.id && s.controlled == other.controlled && (s.id == 0 || s.Same(&other.Value))
}

// slot is one slot of one table.
type slot struct {
	key             plan.ID
	samples         []*sample // oldest first; never empty
	changed, moving bool      // it is in the mirror's list of that name
	pruneAfter      int       // how many samples it may have before it is next pruned

	// What the world has.
	id     plan.ID
	layout *object.Layout
	parts  []unsafe.Pointer
}

func (s *slot) newest() *sample { return s.samples[len(s.samples)-1] }

// find returns the sample of a frame if it has the given layout, or nil. s may be nil.
func (s *slot) find(frame uint64, l *object.Layout) *sample {
	if s != nil {
		for i := len(s.samples) - 1; i >= 0; i-- {
			if sample := s.samples[i]; sample.frame == frame && sample.layout == l {
				return sample
			}
		}
	}
	return nil
}

func (m *Mirror) newSample(number int, inNewSlot bool) (*sample, error) {
	cost := int64(0)
	if inNewSlot {
		cost = slotCost
	}
	spare := &m.spare[number]
	if len(*spare) == 0 {
		return new(sample), m.allowance.spend(cost + sampleCost + int64(m.layouts.Of(number, true).CodeBytes()))
	}
	s := (*spare)[len(*spare)-1]
	*spare = (*spare)[:len(*spare)-1]
	return s, m.allowance.spend(cost)
}

func (m *Mirror) recycle(number int, s *sample) {
	if spare := &m.spare[number]; len(*spare) < maxSpare {
		*s = sample{Value: object.Value{Codes: s.Codes[:0]}}
		*spare = append(*spare, s)
	}
}

// keep files a sample under its frame.
func (m *Mirror) keep(entry staged) {
	s, fresh := entry.slot, entry.sample
	if s == nil {
		s = m.slots[entry.key]
		if s == nil {
			s = &slot{key: entry.key}
			m.slots[s.key] = s
		}
	}
	at := len(s.samples)
	for at > 0 && s.samples[at-1].frame >= fresh.frame {
		at--
	}
	if at < len(s.samples) { // a later one has overtaken it
		if s.samples[at].frame > fresh.frame && len(s.samples) < 4*int(m.window) {
			if !fresh.rested { // drawing may be under way to the later one, and must not start again
				fresh.from = min(fresh.from, s.samples[at].from)
			}
			s.samples = slices.Insert(s.samples, at, fresh)
		}
		return
	}
	if !s.changed && (at == 0 || !fresh.sameAs(s.newest())) {
		s.changed, m.changed = true, append(m.changed, s)
	}
	if fresh.id == 0 {
		m.emptied = append(m.emptied, emptied{s, max(fresh.frame, m.Newest)})
	} else if !s.moving && at > 0 && fresh.layout.Decl.Type.Blends {
		s.moving, m.moving = true, append(m.moving, s)
	}
	// Pruning a few at once is quicker, but parts may be large.
	newParts := at > 0 && !slices.Equal(fresh.Parts, s.newest().Parts)
	s.samples = append(s.samples, fresh)
	if newParts || len(s.samples) > s.pruneAfter {
		m.prune(s)
		s.pruneAfter = len(s.samples) + 4
	}
}

// prune drops the samples that neither the server nor drawing can need.
//
// The server's baselines only move on, so none will be older than those that a sample names.
// That sample is taken from a little while ago, to serve packets that come out of order. And a
// sample that the newest does not name can become a baseline only within the window.
func (m *Mirror) prune(s *slot) {
	newest, needed := s.newest(), uint64(0)
	for _, sample := range s.samples {
		if sample.frame+m.window/32 < newest.frame {
			needed = max(needed, sample.oldest)
		}
	}
	kept := 0
	for i, sample := range s.samples[:len(s.samples)-1] {
		named := sample.frame == newest.base || sample.frame == newest.oldest
		next := s.samples[i+1].frame
		drawn := float64(next) > m.Drawn && next+m.window > newest.frame
		if named || drawn || sample.frame >= needed && sample.frame+m.window >= newest.frame {
			s.samples[kept] = sample
			kept++
		} else {
			m.recycle(s.key.Number(), sample)
		}
	}
	s.samples = slices.Delete(s.samples, kept, len(s.samples)-1)
}

// emptied is a slot whose object went. It is remembered until no packet from before then is
// taken any more, since one would bring the object back.
type emptied struct {
	slot  *slot
	frame uint64
}

func (m *Mirror) dropEmptied() {
	for ; len(m.emptied) > 0 && m.emptied[0].frame+m.window <= m.Newest; m.emptied = m.emptied[1:] {
		s := m.emptied[0].slot
		if s.changed { // the world has yet to lose it, and a new slot would not know
			return
		}
		if last := s.newest(); last.id == 0 && last.frame+m.window <= m.Newest && m.slots[s.key] == s {
			delete(m.slots, s.key)
		}
		m.emptied[0].slot = nil
	}
}
