// Package mirror is the client's half of replication: it keeps what the server has sent.
//
// For each slot it has the last few samples, each being what the slot held at one frame. The
// newest goes into the world. Older ones are baselines that the server may still send
// differences from, and what drawing blends between.
//
// A packet is decoded in full before any of it is kept. So one that is not acknowledged has
// changed nothing, and a bundle takes effect all at once.
package mirror

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/replica/internal/object"
	"github.com/biota/biota/replica/internal/wire"
)

// ErrLate is the error for a packet that came after what it builds on was dropped.
var ErrLate = errors.New("the packet came too late")

// Mirror is one client's.
type Mirror struct {
	Newest uint64      // the newest frame that has been received
	Bundle wire.Bundle // the newest that has been, without its entries
	Drawn  float64     // the frame that drawing has reached; its owner sets it

	world   *store.World
	layouts object.Layouts
	codec   *object.Codec
	window  uint64

	slots      map[plan.ID]*slot // by an ID without its generation
	changed    []*slot           // those whose newest sample is not in the world
	moving     []*slot           // those that drawing may have to blend
	controlled map[plan.ID]bool  // the objects in the world that the client controls
	emptied    []emptied         // in the order of arrival

	staged    []staged // the entries of the packet that is being decoded
	lanes     [wire.Lanes]lane
	spare     [][]*sample // by type number
	allowance allowance
	scratch   []unsafe.Pointer // an object of each type, by number, for blending
	loaded    []plan.ID        // the objects whose OnLoad is due
}

// New returns a mirror that fills a new world, and may take so much memory.
func New(w *store.World, maxMemory int64) *Mirror {
	m := &Mirror{
		world: w, layouts: object.NewLayouts(w.Schema()), codec: object.NewCodec(w.Schema()),
		slots: map[plan.ID]*slot{}, controlled: map[plan.ID]bool{}, allowance: allowance{maxMemory, maxMemory},
	}
	m.spare, m.scratch = make([][]*sample, len(m.layouts)), make([]unsafe.Pointer, len(m.layouts))
	redactor := w.Schema().Redactor()
	for t := range w.Tables {
		if d := t.Decl(); d.Role == plan.Singleton { // its default stands in until it arrives
			t.BeforeWrite(0)
			redactor.Redact(d.Type, t.At(0), false, 0)
		}
	}
	return m
}

// Start must be called before the first packet.
func (m *Mirror) Start(tickRate int) { m.window = wire.Window(tickRate) }

// Receive keeps the bundle, objects and chunk in a packet. After an error the packet must not
// be acknowledged. After [plan.ErrBudget] the mirror is of no more use.
func (m *Mirror) Receive(s *wire.State) error {
	if s.Frame+m.window <= m.Newest {
		return ErrLate
	}
	if err := m.take(s.Frame, s.Bundle, s.Objects); err != nil {
		return err
	}
	m.Newest = max(m.Newest, s.Frame)
	m.dropEmptied()
	if s.Chunk.Serial != 0 {
		return m.takeChunk(s.Frame, &s.Chunk)
	}
	return nil
}

// take keeps a bundle, unless that is nil, and other entries. It keeps all or nothing.
func (m *Mirror) take(frame uint64, bundled, objects []byte) error {
	var bundle wire.Bundle
	if bundled != nil {
		if err := bundle.Decode(frame, bundled); err != nil {
			return err
		}
	}
	err := m.withMemory(func() error {
		m.unstage()
		if err := m.stage(frame, bundle.Entries); err != nil {
			return err
		}
		return m.stage(frame, objects)
	})
	if err != nil {
		m.unstage()
		return err
	}
	for _, s := range m.staged {
		m.keep(s)
	}
	clear(m.staged)
	m.staged = m.staged[:0]
	if bundle.Frame > m.Bundle.Frame {
		bundle.Entries = nil
		m.Bundle = bundle
	}
	return nil
}

// staged is an entry that has been decoded, and not yet kept.
type staged struct {
	key    plan.ID
	slot   *slot // nil if there was none
	sample *sample
}

func (m *Mirror) unstage() {
	for _, s := range m.staged {
		m.recycle(s.key.Number(), s.sample)
	}
	clear(m.staged)
	m.staged = m.staged[:0]
}

func (m *Mirror) stage(frame uint64, entries []byte) (err error) {
	var heads wire.Heads
	var h wire.Head
	for len(entries) > 0 && err == nil {
		if entries, err = heads.Read(entries, len(m.layouts)-1, &h); err == nil {
			entries, err = m.stageEntry(frame, &h, entries)
		}
	}
	return err
}

func (m *Mirror) stageEntry(frame uint64, h *wire.Head, data []byte) (rest []byte, err error) {
	key, l := plan.MakeID(h.Number, h.Slot, 0), m.layouts.Of(h.Number, h.Controlled)
	known := m.slots[key]
	s, err := m.newSample(h.Number, known == nil)
	if err != nil {
		return nil, err
	}
	m.staged = append(m.staged, staged{key, known, s})
	s.frame, s.rested, s.from = frame, h.Rested, min(m.Drawn, float64(frame)-1)
	if h.Rested {
		s.from = float64(frame) - 1
	}
	var from object.Baseline
	if h.Form == wire.Whole {
		s.id = key | plan.ID(h.Gen)
	}
	if h.Form >= wire.Changed {
		base := known.find(frame-h.Age, l)
		if base == nil {
			return nil, ErrLate
		}
		s.id, s.base, s.oldest, from.Base = base.id, base.frame, base.frame, &base.Value
	}
	if h.Form == wire.Moving {
		older := known.find(s.base-h.Gap, l)
		if older == nil {
			return nil, ErrLate
		}
		s.oldest, from.Older, from.Age, from.Gap = older.frame, &older.Value, int64(h.Age), int64(h.Gap)
	}
	if l.Decl.Role == plan.Singleton && s.id != m.world.Table(h.Number).ID(0) {
		return nil, fmt.Errorf("%w: it replaces the singleton %s", packet.ErrMalformed, l.Decl.Name)
	}
	if h.Form == wire.Gone {
		return data, nil
	}
	s.layout, s.controlled = l, h.Controlled
	return m.codec.Read(data, l, &s.Value, from, &m.allowance.left)
}

// Sees reports whether the newest that the server has sent of an object's slot is that object.
func (m *Mirror) Sees(id plan.ID) bool {
	s := m.slots[wire.SlotOf(id)]
	return s != nil && s.newest().id == id
}
