package publish

import (
	"slices"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/object"
)

// maxSpare is how many unused versions of one type are kept.
const maxSpare = 1 << 15

// version is what clients get of an object, from one change to the next. Each moving object
// makes one in each tick, so they are counted and reused. A reference that is never released
// only leaves its version to the garbage collector.
type version struct {
	object.Value
	id     plan.ID
	layout *object.Layout
	until  uint64 // the last frame at which it was current; 0 while it still is

	encodedAt uint64 // the frame for which lastDelta counts
	lastDelta int32  // 1 plus the index of its newest delta in the cache
	refs      int32
}

func (v *version) value() *object.Value {
	if v == nil {
		return nil
	}
	return &v.Value
}

// retain adds a reference, unless v is nil.
func (v *version) retain() *version {
	if v != nil {
		v.refs++
	}
	return v
}

// continues reports whether v can be sent as its difference from old, which may be nil.
func (v *version) continues(old *version) bool {
	return old != nil && old.id == v.id && old.layout == v.layout
}

type versionPool struct {
	spare [][]*version // by type number
}

// take returns a version with one reference, whose value is yet to be set.
func (p *versionPool) take(id plan.ID, l *object.Layout) (v *version) {
	if spare := &p.spare[id.Number()]; len(*spare) > 0 {
		v, *spare = (*spare)[len(*spare)-1], (*spare)[:len(*spare)-1]
	} else {
		v = new(version)
	}
	v.id, v.layout, v.until, v.encodedAt, v.refs = id, l, 0, 0, 1
	return v
}

// release drops a reference, unless v is nil.
func (p *versionPool) release(v *version) {
	if v == nil {
		return
	}
	v.refs--
	if v.refs == 0 {
		if spare := &p.spare[v.id.Number()]; len(*spare) < maxSpare {
			v.Parts, *spare = nil, append(*spare, v)
		}
	}
}

// deltaCache has the differences that were encoded in this frame.
type deltaCache struct {
	deltas []delta
	bytes  []byte // of the short ones, end to end
}

type delta struct {
	from     object.Baseline
	bytes    []byte
	previous int32 // as version.lastDelta
}

func (c *deltaCache) reset() {
	clear(c.deltas)
	c.deltas, c.bytes = c.deltas[:0], c.bytes[:0]
}

// encode returns the difference from a baseline to v. One that is longer than short has memory
// of its own. Any other is good until the next frame.
func (s *Source) encode(v *version, from object.Baseline, short int) []byte {
	c := &s.deltas
	if v.encodedAt != s.frame {
		v.encodedAt, v.lastDelta = s.frame, 0
	}
	for i := v.lastDelta; i != 0; i = c.deltas[i-1].previous {
		if d := &c.deltas[i-1]; d.from == from {
			return d.bytes
		}
	}
	all, err := s.codec.Append(c.bytes, v.layout, &v.Value, from)
	if err != nil {
		s.fail(v.id, err)
	}
	bytes := slices.Clip(all[len(c.bytes):])
	if len(bytes) > short {
		bytes = slices.Clone(bytes)
	} else {
		c.bytes = all
	}
	c.deltas = append(c.deltas, delta{from, bytes, v.lastDelta})
	v.lastDelta = int32(len(c.deltas))
	return bytes
}
