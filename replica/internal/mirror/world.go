package mirror

import (
	"maps"
	"slices"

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
