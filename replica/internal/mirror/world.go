package mirror

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// Changed reports whether Apply has something to do.
func (m *Mirror) Changed() bool { return len(m.changed) > 0 }

// Apply puts each slot's newest sample in the world, which must be as the last Apply left it,
// and runs OnLoad for those objects. After an error the mirror is of no more use.
func (m *Mirror) Apply() (err error) {
	if !m.Changed() {
		return nil
	}
	m.loaded = m.loaded[:0]
	if err := m.world.PutSlots("Update", func(p store.Putter) {
		for i := 0; i < len(m.changed) && err == nil; i++ {
			err = m.put(p, m.changed[i])
		}
	}); err != nil {
		return err
	}
	clear(m.changed)
	m.changed = m.changed[:0]
	if err == nil {
		slices.Sort(m.loaded)
		m.world.RunOnLoadFor(m.loaded)
	}
	return err
}

func (m *Mirror) put(p store.Putter, s *slot) error {
	now, number, index := s.newest(), s.key.Number(), s.key.Slot()
	t := m.world.Table(number)
	s.changed = false
	if s.id != now.id && s.id != 0 {
		p.Put(number, index, s.id.Gen()|store.Dead, nil)
	}
	if len(m.controlled) > 0 {
		delete(m.controlled, s.id)
	}
	if now.controlled {
		m.controlled[now.id] = true
	}
	isNew, had := s.id != now.id, s.parts
	if isNew || s.layout != now.layout {
		had = nil
	}
	sameLayout := s.layout == now.layout
	s.id, s.layout, s.parts = now.id, now.layout, now.Parts
	if now.id == 0 {
		return nil
	}
	if isNew {
		if err := m.withMemory(func() error { return m.allowance.spend(t.Cost(index, true)) }); err != nil {
			return err
		}
		p.Put(number, index, now.id.Gen()|store.WorldOwned, nil)
	}
	at := p.Write(number, index)
	if !sameLayout {
		now.layout.ClearHidden(at)
	}
	m.codec.Store(now.layout, at, &now.Value, had)
	if t.HasOnLoad() {
		m.loaded = append(m.loaded, now.id)
	}
	return nil
}

// AppendControlled appends the objects in the world that the client controls, in ID order.
func (m *Mirror) AppendControlled(dst []plan.ID) []plan.ID {
	all := slices.AppendSeq(dst, maps.Keys(m.controlled))
	slices.Sort(all[len(dst):])
	return all
}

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
