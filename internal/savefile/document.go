package savefile

import (
	"fmt"
	"io"
	"slices"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
)

// Document is a whole save in memory, with its objects still encoded. It takes
// their bytes and 12 more for each slot. Once it is built, any number of
// goroutines may read it.
type Document struct {
	Head
	Tables []*Table // for each of Schema.Objects
}

// Table is the objects of one type.
type Table struct {
	*Decl
	States []State // by slot
	Data   []byte  // the live objects, in slot order

	schema *Schema
	starts []int // by slot, up to the last object that was added, and one more
	live   int
}

// NewDocument returns a Document with the slots that h lists. Each live one
// must then be given its object, in order, by [Table.Add].
func NewDocument(h Head, budget *Budget) (*Document, error) {
	for _, runs := range h.Slots {
		if err := budget.Spend(12 * int64(CountSlots(runs))); err != nil {
			return nil, err
		}
	}
	d := &Document{Head: h}
	for i, runs := range h.Slots {
		t := &Table{Decl: h.Schema.Objects[i], schema: h.Schema, States: make([]State, 0, CountSlots(runs))}
		for _, r := range runs {
			for range r.N {
				t.States = append(t.States, r.State)
			}
			if r.State.Live() {
				t.live += int(r.N)
			}
		}
		d.Tables = append(d.Tables, t)
	}
	return d, nil
}

// Add gives the next live slot a copy of its encoded object.
func (t *Table) Add(slot uint32, object []byte, budget *Budget) (err error) {
	if t.Data, err = budget.Grow(t.Data, len(object)); err != nil {
		return err
	}
	t.index(slot, append(t.Data, object...))
	return nil
}

// index takes data, which is t.Data and then the object of the next live slot.
func (t *Table) index(slot uint32, data []byte) {
	if t.starts == nil {
		t.starts = make([]int, 0, len(t.States)+1)
	}
	for len(t.starts) <= int(slot) {
		t.starts = append(t.starts, len(t.Data))
	}
	t.Data, t.starts = data, append(t.starts, len(data))
}

// Read reads and checks one binary save, which [Sniff] has accepted. In a browser it
// lets the page run meanwhile.
func Read(src io.Reader, budget *Budget) (*Document, error) {
	r, err := NewReader(src, budget)
	if err != nil {
		return nil, err
	}
	r.pacer = new(browser.Pacer)
	objects, err := r.ReadHead(nil)
	if err != nil {
		return nil, err
	}
	return r.Document(objects)
}

// Document reads and checks the rest of the save, given what
// [Reader.ReadHead] returned.
func (r *Reader) Document(objects []byte) (*Document, error) {
	data, ends, err := r.rest(objects)
	if err != nil {
		return nil, err
	}
	d, err := NewDocument(r.Head, r.budget)
	if err != nil {
		return nil, err
	}
	c := checker{schema: d.Schema, doc: d}
	at := 0
	for _, t := range d.Tables {
		start := at
		for slot := range t.Live {
			for at == ends[0] && len(ends) > 1 {
				ends = ends[1:]
			}
			if r.pacer != nil {
				r.pacer.Step()
			}
			c.data = data[at:ends[0]]
			if f := c.value(t.Type); f != nil {
				return nil, Damagedf("%w", f.In(d.Schema.FormatID(t.ID(slot))))
			}
			at = ends[0] - len(c.data)
			t.index(slot, data[start:at:at])
		}
	}
	return d, r.Finish(data[at:])
}

// rest reads all the objects, and says where each chunk of them ends. No memory
// is spent on slots until the file has shown that it can fill them.
func (r *Reader) rest(chunk []byte) (data []byte, ends []int, err error) {
	for {
		if data, err = r.budget.Grow(data, len(chunk)); err != nil {
			return nil, nil, err
		}
		data = append(data, chunk...)
		if ends = append(ends, len(data)); r.ended {
			break
		}
		if err = r.budget.Spend(16); err == nil {
			chunk, err = r.Next()
		}
		if err != nil {
			return nil, nil, err
		}
	}
	left := int64(len(data))
	for i, runs := range r.Slots {
		for _, run := range runs {
			if run.State.Live() && left >= 0 {
				left -= int64(run.N) * int64(r.Schema.Objects[i].Type.MinSize)
			}
		}
	}
	if left < 0 {
		return nil, nil, Damagedf("it holds less than it declares")
	}
	return data, ends, nil
}

// Write writes d as a binary save: the very bytes that its world would give.
func (d *Document) Write(dst io.Writer) error {
	w := NewWriter(dst, &d.Head)
	for _, t := range d.Tables {
		for slot := range t.Live {
			if t.Type.MinSize == 0 || w.err != nil {
				break
			}
			w.StartObject()
			w.Buf = append(w.Buf, t.At(slot).Data...)
		}
	}
	return w.Close()
}

// Len counts the live objects, singletons aside.
func (d *Document) Len() (n int) {
	for _, t := range d.Tables {
		if t.Role != plan.Singleton {
			n += t.live
		}
	}
	return n
}

// Table returns the table of the type with the name, or nil.
func (d *Document) Table(name string) *Table {
	if decl := d.Schema.Lookup(name); decl != nil && decl.Role != plan.Value {
		return d.Tables[decl.Number-1]
	}
	return nil
}

// TableOf returns the table of the type that id names, or nil.
func (d *Document) TableOf(id plan.ID) *Table {
	if d.Schema.DeclOf(id) == nil {
		return nil
	}
	return d.Tables[id.Number()-1]
}

// Alive reports whether id, which may be anything, names a live object.
func (d *Document) Alive(id plan.ID) bool {
	t := d.TableOf(id)
	return t != nil && t.State(id.Slot())&^Held == MakeState(id.Gen(), 0)
}

// Held reports whether id names a live object that the world owns.
func (d *Document) Held(id plan.ID) bool {
	return d.Alive(id) && d.TableOf(id).States[id.Slot()]&Held != 0
}

// Object returns the object that id names, if that is alive.
func (d *Document) Object(id plan.ID) (v Value, ok bool) {
	if !d.Alive(id) {
		return Value{}, false
	}
	return d.TableOf(id).At(id.Slot()), true
}

// Find returns the live object that text names: as Type#slot.generation, as
// Type#slot, or as Type alone if that has one object.
func (d *Document) Find(text string) (plan.ID, error) {
	if t := d.Table(text); t != nil {
		if slot, ok := t.Nth(0); ok && t.live == 1 {
			return t.ID(slot), nil
		}
		return 0, fmt.Errorf("there are %d objects of the type %s: name one as %[2]s#slot", t.live, t.Name)
	}
	name, slot, gen, ok := SplitID(text)
	t := d.Table(name)
	if !ok || t == nil {
		return 0, fmt.Errorf("%q names no object: write Type#slot or Type#slot.generation, with a type that the save holds", text)
	}
	if !t.State(slot).Live() {
		return 0, fmt.Errorf("%s is not in the save: that slot is empty", text)
	}
	if id := t.ID(slot); gen != 0 && gen != id.Gen() {
		return 0, fmt.Errorf("%s is not in the save: that slot holds %s", text, id.Named(t.Name))
	}
	return t.ID(slot), nil
}

// Len counts the live objects.
func (t *Table) Len() int { return t.live }

// State returns the state of any slot.
func (t *Table) State(slot uint32) State {
	if int(slot) >= len(t.States) {
		return Dead
	}
	return t.States[slot]
}

// ID returns the identity of the last object to use a slot.
func (t *Table) ID(slot uint32) plan.ID { return plan.MakeID(t.Number, slot, t.State(slot).Gen()) }

// At returns the object in a live slot.
func (t *Table) At(slot uint32) Value {
	return Value{t.schema, t.Type, slices.Clip(t.Data[t.starts[slot]:t.starts[slot+1]])}
}

// Live yields the slots of the live objects in order.
func (t *Table) Live(yield func(slot uint32) bool) {
	for slot, state := range t.States {
		if state.Live() && !yield(uint32(slot)) {
			return
		}
	}
}

// Nth returns the slot of the n-th live object from 0. It scans the slots.
func (t *Table) Nth(n int) (slot uint32, ok bool) {
	for slot := range t.Live {
		if n--; n == -1 {
			return slot, true
		}
	}
	return 0, false
}
