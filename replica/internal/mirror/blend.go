package mirror

// The world holds each object's newest sample, but drawing runs a little behind that, at the frame
// Drawn. So for each picture, the objects that move are blended between the samples around it.

import (
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// DropStill forgets that objects move once drawing has passed their newest samples.
func (m *Mirror) DropStill() {
	m.moving = slices.DeleteFunc(m.moving, func(s *slot) bool {
		s.moving = float64(s.newest().frame) > m.Drawn
		return !s.moving
	})
}

// Blend sets the tagged numbers of the world's objects to what they were at the frame Drawn.
// The caller undoes that. It leaves out the objects that the client controls, unless all is set.
func (m *Mirror) Blend(b *plan.Blender, all bool) {
	for _, s := range m.moving {
		t, index := m.world.Locate(s.id)
		if t == nil || s.changed || s.newest().controlled && !all {
			continue
		}
		// The samples of this object, from the last that drawing has reached.
		newest := s.newest()
		i := len(s.samples) - 1
		for i > 0 && float64(s.samples[i].frame) > m.Drawn && s.samples[i-1].id == newest.id && s.samples[i-1].layout == newest.layout {
			i--
		}
		if i == len(s.samples)-1 {
			continue
		}
		before, after := s.samples[i], s.samples[i+1]
		t.BeforeWrite(index)
		if after != newest {
			b.Alpha, b.Unlimited = 0, true
			b.Blend(t.Decl().Type, t.At(index), m.lend(after))
		}
		from := max(float64(before.frame), after.from)
		b.Alpha, b.Unlimited = min(max((m.Drawn-from)/(float64(after.frame)-from), 0), 1), false
		b.Blend(t.Decl().Type, t.At(index), m.lend(before))
	}
}

// lend returns a sample as an object, to be read until the next call.
func (m *Mirror) lend(s *sample) unsafe.Pointer {
	at := &m.scratch[s.id.Number()]
	if *at == nil {
		*at = s.layout.Decl.Type.New()
	}
	s.layout.ClearHidden(*at)
	s.layout.Lend(*at, &s.Value)
	return *at
}
