package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// The encoded changes are what turns one state into a later one: the new tick and random
// state, and for each slot that differs its new state, the delta of its object, or both.
// Patches and logs hold them, and docs/patch-format.md specifies the bytes.

// AppendChanges appends the encoded changes from a snapshot to the present. It is a
// boundary, whose name in panics is call.
func (w *World) AppendChanges(call string, dst []byte, since Snapshot) ([]byte, error) {
	if err := w.beginLookingBack(call, since); err != nil {
		return dst, err
	}
	return w.appendChanges(dst, since.data.pastTables())
}

func (w *World) beginLookingBack(call string, since Snapshot) error {
	w.checkBoundaryAllowed(call)
	switch {
	case !since.Valid():
		return ErrEnded
	case since.data.world != w:
		return ErrForeign
	}
	return w.BeginRead(call)
}

func (w *World) appendChanges(dst []byte, past []pastTable) ([]byte, error) {
	le := binary.LittleEndian
	hi, lo := w.RandState()
	e := &w.patcher().encoder
	e.Buf = le.AppendUint64(le.AppendUint64(binary.AppendUvarint(dst, w.tick), hi), lo)
	defer func() { e.Buf = nil }()
	for _, p := range past {
		t, start := p.table, len(e.Buf)
		e.Buf = binary.AppendUvarint(e.Buf, uint64(t.reg.Number))
		last := int64(-1)
		for _, old := range p.slots {
			changed, f := t.appendChange(e, old, int64(old.slot)-last)
			if f != nil {
				return dst, t.errorIn(old.slot, f)
			}
			if changed {
				last = int64(old.slot)
			}
		}
		if e.Buf = append(e.Buf, 0); last < 0 {
			e.Buf = e.Buf[:start]
		}
	}
	return append(e.Buf, 0), nil
}

// appendChange appends one slot's change, if there is one. step is how far the slot is
// after the last that had one.
func (t *Table) appendChange(e *plan.DeltaEncoder, old slotContents, step int64) (changed bool, f *plan.Fault) {
	start, state := len(e.Buf), t.State(old.slot)
	if state == old.state {
		e.Buf = binary.AppendUvarint(e.Buf, uint64(step)<<2)
	} else {
		e.Buf = binary.AppendUvarint(e.Buf, uint64(step)<<2|plan.HasState)
		e.Buf = binary.AppendUvarint(e.Buf, uint64(state&GenMask)<<2|uint64(state/Dead))
	}
	if state&Dead == 0 {
		if old.value == nil {
			old.value = t.reg.zeroValue()
		}
		if changed, f = e.Delta(t.typ, old.value, t.At(old.slot)); changed {
			e.Buf[start] |= plan.HasDelta
		}
	}
	if changed = changed || state != old.state; !changed {
		e.Buf = e.Buf[:start]
	}
	return changed, f
}

// errorIn is errorOf for a fault in one object.
func (t *Table) errorIn(slot uint32, f *plan.Fault) error {
	return fmt.Errorf("%w (in %s)", t.errorOf(f), t.world.Schema().FormatID(t.ID(slot)))
}

// ApplyChanges applies encoded changes to a blank world that is in the state from which they
// start. d gives the bytes, the budget and what becomes of changed names. It runs no hook.
// After an error the world is half changed, and must be thrown away.
func (w *World) ApplyChanges(d *plan.Decoder) (err error) {
	r := changeReader{world: w, DeltaDecoder: plan.DeltaDecoder{Decoder: *d}}
	must("loading", w.PutSlots("loading", func(p Putter) { err = r.read(p) }))
	*d = r.Decoder
	return err
}

// changeReader checks encoded changes as it applies them.
type changeReader struct {
	plan.DeltaDecoder
	world   *World
	object  ID // the one that is being changed
	handles []heldHandle
	changed []ID // the objects that were made, recycled or changed, if they have an OnLoad

	prefetched byte // only keeps the compiler from dropping a read
}

// heldHandle is a handle that can be checked only when every slot has its new state.
type heldHandle struct {
	typ        *plan.Type
	id, holder ID
}

var errImpossible = errors.New("it holds a change that no world could make")

func (r *changeReader) number() (uint64, error) {
	n, size := binary.Uvarint(r.Data)
	if size <= 0 {
		return 0, fmt.Errorf("it %w", plan.ErrShort)
	}
	r.Data = r.Data[size:]
	return n, nil
}

func (r *changeReader) read(p Putter) error {
	w := r.world
	r.Schema = w.Schema()
	r.Handles.Visit = func(typ *plan.Type, id *ID) *plan.Fault {
		r.handles = append(r.handles, heldHandle{typ, *id, r.object})
		return r.Spend(2, unsafe.Sizeof(heldHandle{}))
	}
	tick, err := r.number()
	if err != nil || len(r.Data) < 16 {
		return fmt.Errorf("it %w", plan.ErrShort)
	}
	w.tick = tick
	w.pcg.Seed(binary.LittleEndian.Uint64(r.Data), binary.LittleEndian.Uint64(r.Data[8:]))
	r.Data = r.Data[16:]
	for last := uint64(0); ; {
		number, err := r.number()
		switch {
		case err != nil:
			return err
		case number == 0 && len(r.Data) == 0:
			return r.checkHandles()
		case number <= last || number >= uint64(len(w.tables)):
			return errImpossible
		}
		if err := r.readTable(p, &w.tables[number]); err != nil {
			return err
		}
		last = number
	}
}

func (r *changeReader) readTable(p Putter, t *Table) error {
	for next := uint64(0); ; {
		head, err := r.number()
		if err != nil || head == 0 {
			return err
		}
		// A new object takes the lowest free slot, so a table grows without gaps.
		step := head >> 2
		if step == 0 || step > uint64(len(t.headers))+1-next || next+step > plan.MaxSlots {
			return errImpossible
		}
		next += step
		if err := r.readSlot(p, t, uint32(next-1), head); err != nil {
			return err
		}
	}
}

func (r *changeReader) readSlot(p Putter, t *Table, slot uint32, head uint64) error {
	if t.typ.Size > 0 && int(slot) < len(t.headers) && t.memory.has(slot) {
		r.prefetched |= *(*byte)(t.At(slot)) // so that the waits for the object and its header overlap
	}
	old := t.State(slot)
	if head&plan.HasState != 0 {
		n, err := r.number()
		if err != nil {
			return err
		}
		state := uint32(n>>2)&GenMask | uint32(n&3)*Dead
		if n>>2 > GenMask || t.singleton || !canFollow(old, state) {
			return errImpossible
		}
		if f := r.Spend(1, uintptr(t.Cost(slot, state&Dead == 0))); f != nil {
			return t.errorOf(f)
		}
		p.Put(t.reg.Number, slot, state, nil)
	}
	state := t.State(slot)
	if head&plan.HasDelta != 0 {
		if state&Dead != 0 {
			return errImpossible
		}
		r.object = t.ID(slot)
		if f := r.Apply(t.typ, p.Write(t.reg.Number, slot)); f != nil {
			return t.errorIn(slot, f)
		}
	}
	if t.reg.OnLoad != nil && state&Dead == 0 && (head&plan.HasDelta != 0 || (old^state)&identityMask != 0) {
		r.changed = append(r.changed, t.ID(slot))
	}
	return nil
}

// canFollow reports whether play can take a slot from one state to another.
func canFollow(old, state uint32) bool {
	if state&Dead != 0 && state&WorldOwned != 0 {
		return false
	}
	return state&GenMask > old&GenMask || state&GenMask == old&GenMask && old&Dead == 0
}

func (r *changeReader) checkHandles() error {
	for _, h := range r.handles {
		if f := r.world.patcher().handles.check(h.typ, &h.id); f != nil {
			return r.world.tables[h.holder.Number()].errorIn(h.holder.Slot(), f)
		}
	}
	return nil
}
