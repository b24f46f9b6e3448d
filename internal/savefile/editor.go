package savefile

// A log must open without the types that wrote it, so its changes are applied here to the
// stored forms. docs/patch-format.md specifies them, and store.World.ApplyChanges is the
// same job done on Go values.
//
// An object of a fixed size is changed in the Document's own bytes. Any other becomes a
// [node] at its first change, so a change costs its own length, however large its object is.
// Nodes take far more memory than their bytes, and some of it is for parts that have since
// gone. So an object is encoded again once its nodes have cost more than twice its length.
// The memory then follows the world's size and not the log's, and the time stays linear.

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/biota/biota/internal/plan"
)

// Editor applies encoded changes to a Document.
type Editor struct {
	deltaReader
	document *Document
	tables   []tableEdits
}

// tableEdits is what has happened to a table beyond changes to its bytes in place.
type tableEdits struct {
	changed bool
	objects map[uint32]*editedObject // those that Table.Data does not hold; nil for a slot that was emptied
}

// editedObject is an object's node, and what that has taken from the budget.
type editedObject struct {
	node
	cost     int64
	starts   int64 // the part of cost that finds old elements, and that the next change would need again
	lastSize int64 // of its encoding, when that was last measured
}

// objectCost is what a slot in tableEdits.objects is charged, once.
const objectCost = nodeCost + 24

// NewEditor takes d over.
func NewEditor(d *Document, budget *Budget) *Editor {
	return &Editor{deltaReader{checker: checker{schema: d.Schema}, budget: budget}, d, make([]tableEdits, len(d.Tables))}
}

var errImpossibleChange = errors.New("it holds a change that no world could make")

// Apply applies the changes of one commit, and keeps no reference to them. An error
// that is not an [ErrTooLarge] describes damage. After either, e must be thrown away.
func (e *Editor) Apply(changes []byte) error {
	e.data = changes
	tick, ok := e.number()
	random, f := e.take(16)
	if !ok || f != nil {
		return errImpossibleChange
	}
	e.document.Tick, e.document.Rand = tick, &[2]uint64{le.Uint64(random), le.Uint64(random[8:])}
	for last := uint64(0); ; {
		number, ok := e.number()
		if ok && number == 0 && len(e.data) == 0 {
			return nil
		}
		if !ok || number <= last || number > uint64(len(e.tables)) {
			return errImpossibleChange
		}
		if err := e.table(e.document.Tables[number-1], &e.tables[number-1]); err != nil {
			return err
		}
		last = number
	}
}

func (e *Editor) number() (n uint64, ok bool) {
	n, size := binary.Uvarint(e.data)
	e.data = e.data[max(size, 0):]
	return n, size > 0
}

func (e *Editor) table(t *Table, edits *tableEdits) error {
	if !edits.changed {
		edits.changed, edits.objects = true, map[uint32]*editedObject{}
	}
	for next := uint64(0); ; {
		head, ok := e.number()
		if ok && head == 0 {
			return nil
		}
		step := head >> 2
		if next += step; !ok || step == 0 || next > uint64(min(len(t.States)+1, plan.MaxSlots)) {
			return errImpossibleChange
		}
		slot := uint32(next - 1)
		if head&plan.HasState != 0 {
			if err := e.state(t, edits, slot); err != nil {
				return err
			}
		}
		if head&plan.HasDelta != 0 {
			if err := e.object(t, edits, slot); err != nil {
				return err
			}
		}
	}
}

func (e *Editor) state(t *Table, edits *tableEdits, slot uint32) error {
	n, ok := e.number()
	old, state := t.State(slot), MakeState(uint32(n>>2), State(n&1)*Dead|State(n>>1&1)*Held)
	follows := state.Gen() > old.Gen() || state.Gen() == old.Gen() && old.Live()
	if !ok || n>>2 > plan.MaxGen || n&3 == 3 || !follows || t.Role == plan.Singleton {
		return errImpossibleChange
	}
	if int(slot) == len(t.States) {
		if err := e.budget.Spend(32); err != nil {
			return err
		}
		t.States = append(t.States, Dead)
	}
	t.States[slot] = state
	if old.Live() == state.Live() {
		return nil
	}
	gone, paidFor := edits.objects[slot]
	if gone != nil {
		e.budget.Left += gone.cost
	}
	if !paidFor {
		if err := e.budget.Spend(objectCost + int64(t.Type.MinSize)); err != nil {
			return err
		}
	}
	if edits.objects[slot] = nil; state.Live() {
		edits.objects[slot] = &editedObject{node: node{data: t.Type.appendZero(nil)}}
	}
	return nil
}

func (e *Editor) object(t *Table, edits *tableEdits, slot uint32) error {
	if !t.State(slot).Live() {
		return errImpossibleChange
	}
	o := edits.objects[slot]
	if o == nil && t.Type.Sized {
		return e.errorIn(t, slot, e.inPlace(t.Type, t.At(slot).Data))
	}
	if o == nil {
		if err := e.budget.Spend(objectCost); err != nil {
			return err
		}
		data := t.At(slot).Data
		o = &editedObject{node: node{data: data}, lastSize: int64(len(data))}
		edits.objects[slot] = o
	}
	left, starts := e.budget.Left, e.spentOnStarts
	if f := e.delta(t.Type, &o.node); f != nil {
		return e.errorIn(t, slot, f)
	}
	o.cost += left - e.budget.Left
	o.starts += e.spentOnStarts - starts
	e.budget.Left += o.shrink(t.Type)
	return nil
}

// shrink encodes o again if that is due and saves memory, and returns how much.
func (o *editedObject) shrink(t *Type) (freed int64) {
	if o.cost-o.starts <= 2*o.lastSize {
		return 0
	}
	if o.lastSize = o.size(t); o.lastSize >= o.cost-o.starts {
		return 0
	}
	freed = o.cost - o.lastSize
	o.node = node{data: o.append(make([]byte, 0, o.lastSize), t)}
	o.cost, o.starts = o.lastSize, 0
	return freed
}

func (e *Editor) errorIn(t *Table, slot uint32, f *plan.Fault) error {
	switch {
	case f == nil:
		return nil
	case errors.Is(f, ErrTooLarge):
		return f.Err
	}
	return f.In(e.schema.FormatID(t.ID(slot)))
}

// Document checks and returns the result, with errors as those of [Editor.Apply]. It ends e.
func (e *Editor) Document() (*Document, error) {
	d := e.document
	for i, t := range d.Tables {
		if !e.tables[i].changed {
			continue
		}
		d.Slots[i] = nil
		for _, state := range t.States {
			d.Slots[i] = AppendRun(d.Slots[i], state, 1)
		}
		if objects := e.tables[i].objects; len(objects) > 0 {
			if err := e.rebuild(t, objects); err != nil {
				return nil, err
			}
		}
		// Only now can handles be checked, and the depth of a value that was changed in parts.
		c := checker{schema: d.Schema, doc: d}
		for slot := range t.Live {
			if t.Type.Opaque {
				break
			}
			c.data = t.At(slot).Data
			if err := e.errorIn(t, slot, c.value(t.Type)); err != nil {
				return nil, err
			}
		}
	}
	return d, nil
}

// rebuild gives t new Data, with the objects that are nodes.
func (e *Editor) rebuild(t *Table, objects map[uint32]*editedObject) error {
	old := *t
	size, edited := int64(len(old.Data)), slices.Sorted(maps.Keys(objects))
	freed := size + objectCost*int64(len(edited))
	for _, slot := range edited {
		if int(slot)+1 < len(old.starts) {
			size -= int64(len(old.At(slot).Data))
		}
		if o := objects[slot]; o != nil {
			size, freed = min(size+o.size(t.Type), tooLarge), freed+o.cost
		}
	}
	if err := e.budget.Spend(size); err != nil {
		return err
	}
	t.Data, t.starts, t.live = make([]byte, 0, size), nil, 0
	for slot := range t.Live {
		for len(edited) > 0 && edited[0] < slot {
			edited = edited[1:]
		}
		if t.live++; len(edited) > 0 && edited[0] == slot {
			t.index(slot, objects[slot].append(t.Data, t.Type))
		} else {
			t.index(slot, append(t.Data, old.At(slot).Data...))
		}
	}
	clear(objects)
	e.budget.Left += freed
	return nil
}

// AppendMeta adds metadata as a save holds it.
func AppendMeta(b []byte, meta map[string]string) []byte { return appendMeta(b, meta) }

// ParseMeta is the inverse of [AppendMeta].
func ParseMeta(data []byte, budget *Budget) (map[string]string, error) {
	return parseMeta(data, budget)
}
