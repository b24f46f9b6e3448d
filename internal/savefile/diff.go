package savefile

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/biota/biota/internal/plan"
)

// Difference is one place where two saves differ.
type Difference struct {
	Object string // Type#slot.generation; a type's name or a slot; "world"; "meta"
	Path   string // within the object, as in .Pos.X; a word in brackets for what is not a field
	A, B   string // as text, or Absent
}

// Absent stands for an object, a field or an element that one side lacks.
const Absent = "(absent)"

// Diff yields what differs between two saves: the metadata, the clock, then the
// objects by type name and slot. Types and fields match by name, so the schemas
// may differ. Compression and the form of the file do not count.
func Diff(a, b *Document) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		d := differ{yield: yield, sameSchema: a.Schema.Equal(b.Schema)}
		d.heads(&a.Head, &b.Head)
		names := map[string]bool{}
		for _, decl := range slices.Concat(a.Schema.Decls, b.Schema.Decls) {
			names[decl.Name] = true
		}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			d.object = func() string { return name }
			d.texts("(type)", declText(a.Schema.Lookup(name)), declText(b.Schema.Lookup(name)))
			d.tables(a.Table(name), b.Table(name))
		}
	}
}

type differ struct {
	yield      func(Difference) bool
	done       bool
	sameSchema bool // so equal bytes are equal values
	object     func() string
	path       []Part
}

// texts reports a and b if they differ.
func (d *differ) texts(step, a, b string) {
	if a != b && !d.done {
		d.done = !d.yield(Difference{d.object(), spell(d.path) + step, a, b})
	}
}

func declText(d *Decl) string {
	if d == nil {
		return Absent
	}
	return fmt.Sprintf("%s, version %d", RoleName(d.Role), d.Version)
}

func (d *differ) heads(a, b *Head) {
	d.object = func() string { return "meta" }
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a.Meta)), maps.Keys(b.Meta))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		d.texts(fmt.Sprintf("[%q]", key), a.MetaText(key), b.MetaText(key))
	}
	d.object = func() string { return "world" }
	d.texts("(tick)", strconv.FormatUint(a.Tick, 10), strconv.FormatUint(b.Tick, 10))
	d.texts("(rand)", a.RandText(), b.RandText())
}

func (d *differ) tables(a, b *Table) {
	if a == nil {
		a = &Table{}
	}
	if b == nil {
		b = &Table{}
	}
	var slot uint32
	var named *Table
	d.object = func() string { return named.ID(slot).Named(named.Name) }
	for ; int(slot) < max(len(a.States), len(b.States)) && !d.done; slot++ {
		sa, sb := a.State(slot), b.State(slot)
		switch {
		case sa.Live() && sa&^Held == sb&^Held:
			named = a
			d.texts("(held)", strconv.FormatBool(sa&Held != 0), strconv.FormatBool(sb&Held != 0))
			d.values(a.At(slot), b.At(slot))
		case sa.Live() || sb.Live():
			if named = a; sa.Live() {
				d.texts("", a.At(slot).String(), Absent)
			}
			if named = b; sb.Live() {
				d.texts("", Absent, b.At(slot).String())
			}
		case sa != sb: // which decides the next handle that the slot gives
			if named = a; sa.Gen() < sb.Gen() {
				named = b
			}
			d.texts("(empty slot's generation)", fmt.Sprint(sa.Gen()), fmt.Sprint(sb.Gen()))
		}
	}
}

func (d *differ) values(a, b Value) {
	kind := a.Type.Kind
	switch {
	case d.done || d.sameSchema && bytes.Equal(a.Data, b.Data):
	case kind != b.Type.Kind || a.IsNil() || b.IsNil():
		d.texts("", a.String(), b.String())
	case kind == plan.Pointer || kind == plan.Interface && a.Schema.TagName(a.Tag()) == b.Schema.TagName(b.Tag()):
		d.values(a.Elem(), b.Elem())
	case kind == plan.Struct || kind == plan.Map:
		d.named(a, b)
	case kind == plan.Array || kind == plan.Slice:
		d.elements(a, b)
	default:
		d.texts("", a.String(), b.String())
	}
}

// parts compares two parts, either of which may be missing.
func (d *differ) parts(a, b Part) {
	switch {
	case b.Type == nil:
		d.texts(a.Step(), a.String(), Absent)
	case a.Type == nil:
		d.texts(b.Step(), Absent, b.String())
	case len(a.Data)+len(b.Data) > 0:
		d.path = append(d.path, a)
		d.values(a.Value, b.Value)
		d.path = d.path[:len(d.path)-1]
	}
}

func (d *differ) elements(a, b Value) {
	if a.Type.Elem.MinSize == 0 || b.Type.Elem.MinSize == 0 { // there may be any number of them
		d.texts("(length)", strconv.Itoa(a.Len()), strconv.Itoa(b.Len()))
		if a.Len() == b.Len() {
			d.texts("", a.String(), b.String())
		}
		return
	}
	next, stop := iter.Pull(b.Parts)
	defer stop()
	for part := range a.Parts {
		other, _ := next()
		d.parts(part, other)
	}
	for other, ok := next(); ok; other, ok = next() {
		d.parts(Part{}, other)
	}
}

// named pairs the fields of structs by name, and the entries of maps by key.
func (d *differ) named(a, b Value) {
	name := func(p Part) string {
		switch {
		case p.Field != "":
			return p.Field
		case d.sameSchema:
			return string(p.Key.Data)
		}
		return p.Key.exact()
	}
	others := slices.Collect(b.Parts)
	var index map[string]int // only once the two are out of step
	paired := make([]bool, len(others))
	for part := range a.Parts {
		i, found := part.Index, true
		if key := name(part); i >= len(others) || name(others[i]) != key {
			if index == nil {
				index = map[string]int{}
				for _, other := range others {
					index[name(other)] = other.Index
				}
			}
			i, found = index[key]
		}
		if !found {
			d.parts(part, Part{})
			continue
		}
		paired[i] = true
		d.parts(part, others[i])
	}
	for i, other := range others {
		if !paired[i] {
			d.parts(Part{}, other)
		}
	}
}

// exact spells a map's key in full, in a way that does not depend on the schema.
func (v Value) exact() string {
	if v.Type.Kind != plan.Struct && v.Type.Kind != plan.Array {
		return v.String()
	}
	var parts []string
	for part := range v.Parts {
		if len(v.Data) == 0 {
			break
		}
		parts = append(parts, part.Step()+part.exact())
	}
	slices.Sort(parts)
	return fmt.Sprint(parts)
}
