package savejson

// A handle may refer to an object further on in the file, so every object gets its
// slot before any value is read. Free slots and objects with an id are placed first.
// The others then take the lowest unused slots in file order, so the same file
// always gives the same handles.

import (
	"slices"
	"strings"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// slotTable is the slots and labels of the file's objects.
type slotTable struct {
	tables [][]slot // by type; nil while the schema's defaults are read
	labels map[string]*label
	spans  map[string]slotSpan // for each name of a type that several have become
}

// slotSpan is where the slots that ids give under one name lie in the joined table.
type slotSpan struct{ first, count uint32 }

type slot struct {
	state       savefile.State
	heldGiven   bool // the file says whether the world owns it
	owned       bool // an Own leads to it
	item, value node
}

type label struct {
	at node
	id plan.ID // nil if the object was dropped
}

// objectEntry is one item of the file's "objects".
type objectEntry struct {
	decl *savefile.Decl
	slot
	labels [2]*label
}

func (r *reader) assignSlots(objects, free node) {
	r.tables, r.labels = make([][]slot, len(r.schema.Objects)), map[string]*label{}
	r.startPath("the objects")
	r.shiftJoinedTypes(objects, free)
	r.startPath("a free slot")
	for _, item := range r.items(free) {
		d, at, gen, ok := r.splitID(item)
		if !ok || d != nil && d.Role == plan.Singleton {
			r.mismatch(item, "Type#slot.generation")
		} else if d != nil {
			r.setSlot(d, at, slot{state: savefile.MakeState(max(gen, 1), savefile.Dead), item: item})
		}
	}
	r.startPath("the objects")
	var unplaced []objectEntry
	for _, item := range r.items(objects) {
		r.progress.update(assigning, int(item.pos), len(r.text))
		r.startPath("the object")
		if r.onlyComments(item) {
			continue
		}
		if o, placed := r.readEntry(item); !placed {
			must(r.budget.Spend(128))
			unplaced = append(unplaced, o)
		}
	}
	lowest := make([]int, len(r.tables))
	for _, o := range unplaced {
		at, slots := &lowest[o.decl.Number-1], r.tables[o.decl.Number-1]
		for *at < len(slots) && slots[*at].item.pos > 0 {
			*at++
		}
		r.place(o, uint32(*at))
	}
}

var entryKeys = []string{"type", "id", "label", "held", "value"}

// shiftJoinedTypes lays the slots of a type's several names end to end, if the file
// gives one slot under two of them. They were then two types when it was written.
func (r *reader) shiftJoinedTypes(objects, free node) {
	renamed := func(d *savefile.Decl) bool {
		return d != nil && d.Role == plan.Object && d.Plan != nil && len(d.Plan.Was) > 0
	}
	if r.ownSchema || !slices.ContainsFunc(r.schema.Objects, renamed) {
		return
	}
	names, ends, joined := map[plan.ID]string{}, map[string]uint32{}, map[*savefile.Decl]bool{}
	see := func(id node) {
		name, at, _, ok := savefile.SplitID(r.name(id))
		if d := r.schema.Lookup(name); ok && renamed(d) {
			must(r.budget.Spend(int64(64 + len(name))))
			slot := plan.MakeID(d.Number, at, 1)
			joined[d] = joined[d] || names[slot] != "" && names[slot] != name
			names[slot], ends[name] = name, max(ends[name], at+1)
		}
	}
	for _, id := range r.items(free) {
		see(id)
	}
	for _, item := range r.items(objects) {
		if id := r.knownKeys(item, entryKeys...)[1]; id.pos > 0 {
			see(id)
		}
	}
	r.spans = map[string]slotSpan{}
	for _, d := range r.schema.Objects {
		if !joined[d] {
			continue
		}
		var end uint32
		for _, name := range append([]string{d.Name}, slices.Sorted(slices.Values(d.Plan.Was))...) {
			r.spans[name], end = slotSpan{end, ends[name]}, min(end+ends[name], plan.MaxSlots)
		}
	}
}

// readEntry reads one item of "objects". It places the object if the file gives its
// slot, and otherwise leaves that to the caller.
func (r *reader) readEntry(item node) (o objectEntry, placed bool) {
	parts := r.knownKeys(item, entryKeys...)
	typ, id, name, held := parts[0], parts[1], parts[2], parts[3]
	o.slot = slot{heldGiven: held.pos > 0, item: item, value: parts[4]}
	var at, gen uint32
	if id.pos > 0 {
		if o.decl, at, gen, placed = r.splitID(id); !placed {
			o.labels[0] = r.label(id)
		}
	}
	if name.pos > 0 {
		o.labels[1] = r.label(name)
	}
	if !placed && id.pos > 0 && typ.pos == 0 {
		r.fail(id, `lacks the key "type", and %s does not give one: an id is a known type, a slot and a generation from 1, as in "Type#0.1"`, r.excerpt(id))
	}
	if !placed {
		o.decl = r.decl(r.require(item, typ, "type"))
	} else if typ.pos > 0 && r.decl(typ) != o.decl {
		r.fail(id, "has the type %s but the id %s: make them agree, or leave the id out", r.excerpt(typ), r.excerpt(id))
	}
	if o.decl == nil {
		return o, true
	}
	if o.state = savefile.MakeState(max(gen, 1), savefile.Held); o.heldGiven && !r.boolean(held) {
		o.state &^= savefile.Held
	}
	switch o.decl.Role {
	case plan.Object:
	case plan.Value:
		r.fail(typ, "is a %s, a value type that only a field can hold", o.decl.Name)
	case plan.Singleton:
		if at != 0 || o.state != savefile.SingletonRun.State {
			r.fail(item, "is the singleton %s, which is always held and has the id %[1]s#0.1", o.decl.Name)
		}
		o.heldGiven, placed = true, true
	}
	if placed {
		r.place(o, at)
	}
	return o, placed
}

func (r *reader) place(o objectEntry, at uint32) {
	r.setSlot(o.decl, at, o.slot)
	for _, l := range o.labels {
		if l != nil {
			l.id = plan.MakeID(o.decl.Number, at, o.state.Gen())
		}
	}
}

func (r *reader) setSlot(d *savefile.Decl, at uint32, s slot) {
	const slotCost = 48 // with room to grow
	if at >= plan.MaxSlots {
		r.fail(s.item, "is one more than the %d that %s has slots for", plan.MaxSlots, d.Name)
	}
	slots := &r.tables[d.Number-1]
	if short := int(at) + 1 - len(*slots); short > 0 {
		must(r.budget.Spend(slotCost * int64(short)))
		*slots = slices.Grow(*slots, short)
		for range short {
			*slots = append(*slots, slot{state: savefile.Dead})
		}
	}
	if first := (*slots)[at].item; first.pos > 0 && d.Role == plan.Singleton {
		r.fail(s.item, "is a second %s, which is a singleton: join it to that at %s", d.Name, r.position(int(first.pos)))
	} else if first.pos > 0 {
		r.fail(s.item, "takes slot %d of %s, as that at %s does: leave the id out, or give another", at, d.Name, r.position(int(first.pos)))
	}
	(*slots)[at] = s
}

func (r *reader) label(n node) *label {
	name := r.name(n)
	if first := r.labels[name]; first != nil {
		r.fail(n, "has the duplicate label %s, as that at %s does: give each object its own", r.excerpt(n), r.position(int(first.at.pos)))
	}
	if _, _, _, isID := r.splitID(n); isID || name == "" {
		r.mismatch(n, "a label that is neither empty nor an id")
	}
	must(r.budget.Spend(int64(96 + len(name))))
	r.labels[name] = &label{at: n}
	return r.labels[name]
}

// splitID parses an id. The type is nil if it is one that is dropped. Other
// text, such as "door#2", is a label.
func (r *reader) splitID(n node) (d *savefile.Decl, at, gen uint32, ok bool) {
	name, at, gen, ok := savefile.SplitID(r.name(n))
	if span, joined := r.spans[name]; joined && at < span.count {
		at += span.first
	} else if joined {
		at = plan.MaxSlots // which no table has, whereas the slot after the span is another name's
	}
	if d = r.schema.Lookup(name); !ok || d != nil {
		return d, at, gen, ok && d.Role != plan.Value
	}
	return nil, at, gen, gen > 0 && r.changes.MayDropType(name)
}

func (r *reader) handle(n node, t *savefile.Type) plan.ID {
	if r.firstByte(n) != '"' {
		r.mismatch(n, `a label, an id such as "Type#3.1" or null`)
	}
	id := r.resolve(n)
	if id == 0 {
		return 0
	}
	if d := r.schema.DeclOf(id); !t.Allows(d.Number) {
		r.fail(n, "is %s, a %s, but must lead to %s", r.excerpt(n), d.Name, listNames(len(t.Accepts), func(i int) string { return r.schema.Objects[t.Accepts[i]-1].Name }))
	}
	if t.Strong && r.tables != nil {
		s := &r.tables[id.Number()-1][id.Slot()]
		s.owned = s.owned || s.state.Gen() == id.Gen()
	}
	return id
}

func (r *reader) resolve(n node) plan.ID {
	if l := r.labels[string(r.bytes(n))]; l != nil {
		return l.id
	}
	d, at, gen, ok := r.splitID(n)
	switch {
	case !ok:
		r.fail(n, "is the unknown label %s: %s", r.excerpt(n), r.labelRemedy(r.name(n)))
	case d == nil:
		return 0
	case r.tables == nil:
		return plan.MakeID(d.Number, at, max(gen, 1))
	}
	var last uint32
	if slots := r.tables[d.Number-1]; int(at) < len(slots) {
		last = slots[at].state.Gen()
	}
	if last == 0 || gen > last {
		r.fail(n, `is %s, which is neither among the objects nor in "free": put the object back, or write null`, r.excerpt(n))
	}
	if gen == 0 {
		gen = last
	}
	return plan.MakeID(d.Number, at, gen)
}

func (r *reader) labelRemedy(name string) string {
	var near []string
	for other := range r.labels {
		if looselyEqual(other, name) {
			near = append(near, r.excerpt(r.labels[other].at))
		}
	}
	if near == nil {
		return `give an object that "label", or write null`
	}
	slices.Sort(near)
	return "write it exactly, as " + strings.Join(near[:min(len(near), 3)], " or ")
}
