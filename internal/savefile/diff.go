package savefile

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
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
		d.values = view.Differ{Report: d.reportValues, Skip: d.skip, KeyID: d.keyID}
		d.heads(&a.Head, &b.Head)
		names := map[string]bool{}
		for _, decl := range slices.Concat(a.Schema.Decls, b.Schema.Decls) {
			names[decl.Name] = true
		}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			d.object = func() string { return name }
			d.reportIfUnequal("(type)", declText(a.Schema.Lookup(name)), declText(b.Schema.Lookup(name)))
			d.tables(a.Table(name), b.Table(name))
		}
	}
}

// differ compares two saves. It leaves the fields of objects to package view.
type differ struct {
	yield      func(Difference) bool
	done       bool
	sameSchema bool          // so equal bytes are equal values
	object     func() string // names what is being compared; called only for a difference
	values     view.Differ
}

// reportIfUnequal reports a and b if they differ.
func (d *differ) reportIfUnequal(path, a, b string) {
	if a != b && !d.done {
		d.done = !d.yield(Difference{d.object(), path, a, b})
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
		d.reportIfUnequal(fmt.Sprintf("[%q]", key), a.MetaText(key), b.MetaText(key))
	}
	d.object = func() string { return "world" }
	d.reportIfUnequal("(tick)", strconv.FormatUint(a.Tick, 10), strconv.FormatUint(b.Tick, 10))
	d.reportIfUnequal("(rand)", a.RandText(), b.RandText())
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
			d.reportIfUnequal("(held)", strconv.FormatBool(sa&Held != 0), strconv.FormatBool(sb&Held != 0))
			d.objects(a.At(slot), b.At(slot))
		case sa.Live() || sb.Live():
			if named = a; sa.Live() {
				d.reportIfUnequal("", a.At(slot).String(), Absent)
			}
			if named = b; sb.Live() {
				d.reportIfUnequal("", Absent, b.At(slot).String())
			}
		case sa != sb: // which decides the next handle that the slot gives
			if named = a; sa.Gen() < sb.Gen() {
				named = b
			}
			d.reportIfUnequal("(empty slot's generation)", fmt.Sprint(sa.Gen()), fmt.Sprint(sb.Gen()))
		}
	}
}

// objects compares two objects field by field.
func (d *differ) objects(a, b Value) {
	if !d.sameSchema || !bytes.Equal(a.Data, b.Data) {
		d.values.Diff(a.ViewForDiff(d.sameSchema), b.ViewForDiff(d.sameSchema))
	}
}

// reportValues is the [view.Differ]'s Report. Values of different types that print
// alike, such as an array and the slice that it became, do not count as different.
func (d *differ) reportValues(path view.Path, a, b view.Value) bool {
	text := func(v view.Value) string {
		if v == nil {
			return Absent
		}
		return v.String()
	}
	d.reportIfUnequal(path.String(), text(a), text(b))
	return !d.done
}

// skip is the [view.Differ]'s Skip. It passes over equal bytes, and deals itself
// with lists of empty elements, which may be too many to pair.
func (d *differ) skip(path view.Path, viewA, viewB view.Value) bool {
	a, b := viewA.(*View), viewB.(*View)
	if d.done || d.sameSchema && bytes.Equal(a.Data, b.Data) || a.isPart && len(a.Data)+len(b.Data) == 0 {
		return true
	}
	if kind := a.Kind(); kind != b.Kind() || kind != view.Array && kind != view.Slice || a.Type.Elem.MinSize > 0 && b.Type.Elem.MinSize > 0 {
		return false
	}
	if a.Len() != b.Len() {
		d.reportIfUnequal(path.String()+"(length)", strconv.Itoa(a.Len()), strconv.Itoa(b.Len()))
	} else {
		d.reportValues(path, a, b)
	}
	return true
}

// keyID is the [view.Differ]'s KeyID.
func (d *differ) keyID(key view.Value) string {
	if d.sameSchema {
		return string(key.(*View).Data)
	}
	return portableKey(key.(*View).Value)
}

// portableKey prints a map's key in full, in a way that depends on neither the
// order of its fields nor the widths of its numbers.
func portableKey(v Value) string {
	if v.Type.Kind != plan.Struct && v.Type.Kind != plan.Array {
		return v.String()
	}
	var parts []string
	for part := range v.Parts {
		if v.PartsAreEmpty() {
			break
		}
		parts = append(parts, part.Step()+portableKey(part.Value))
	}
	slices.Sort(parts)
	return fmt.Sprint(parts)
}
