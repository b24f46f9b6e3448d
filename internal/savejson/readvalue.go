package savejson

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// value appends the encoding of n to r.out. inherited is its share of the default of
// the type that holds it, or nil.
func (r *reader) value(n node, t *savefile.Type, inherited []byte) {
	browser.Unwind()
	r.enter(t)
	if t.Nilable() && r.isNull(n) {
		r.out = append(r.out, make([]byte, t.MinSize)...)
		return
	}
	if r.firstByte(n) == '"' && r.fromText(n, t) {
		return
	}
	switch t.Kind {
	case plan.Bool:
		if r.out = append(r.out, 0); r.boolean(n) {
			r.out[len(r.out)-1] = 1
		}
	case plan.Int, plan.Uint:
		r.out = r.appendInteger(r.out, n, t)
	case plan.Float:
		r.float(n, t.Width)
	case plan.Complex:
		for _, part := range r.tuple(n, 2, "a pair as [real, imaginary]") {
			r.float(part, t.Width/2)
		}
	case plan.Fixed:
		r.fixed(n)
	case plan.String:
		r.out = savefile.AppendText(r.out, r.anyBytes(n))
	case plan.Time:
		r.out = savefile.AppendTime(r.out, r.timestamp(n))
	case plan.Handle:
		r.out = savefile.AppendWord(r.out, uint64(r.handle(n, t)), 8)
	case plan.Struct:
		r.fields(n, t, inherited)
	case plan.Array:
		if count := r.length(n); count != t.Len && (count > 0 || t.MinSize > 0) {
			r.fail(n, "has %d items, and must have %d", count, t.Len)
		}
		r.elements(n, t.Elem, r.schema.PartDefaults(t, inherited))
	case plan.Slice, plan.Map, plan.Pointer, plan.Interface, plan.Refused:
		r.indirect(n, t, inherited)
	case plan.Def, plan.Grid, plan.List, plan.SortedMap: // a save describes these by the other kinds
	}
}

// enter notes that the path has reached a value of type t. Paths in a report start at the
// nearest registered struct: a string that is registered for interfaces is still Knight.Name.
func (r *reader) enter(t *savefile.Type) {
	if t.Decl != nil && (t.Kind == plan.Struct || len(r.path) == 1) {
		r.path[len(r.path)-1].decl = t.Decl
	}
}

func (r *reader) descend(n node) {
	if r.depth++; r.depth > plan.MaxDepth {
		r.fail(n, "%w", plan.ErrTooDeep)
	}
}

func (r *reader) indirect(n node, t *savefile.Type, inherited []byte) {
	r.descend(n)
	switch {
	case t.Kind == plan.Map:
		r.entries(n, t)
	case t.Kind == plan.Interface:
		r.iface(n, t)
	case t.Kind == plan.Pointer:
		if t.Elem.Nilable() {
			n = r.tuple(n, 1, "null, or one value in [ ],")[0]
		}
		r.out = append(r.out, 1)
		r.value(n, t.Elem, r.schema.PartDefaults(t, inherited).At(0))
	case t.Elem.MinSize == 0 && r.firstByte(n) != '[':
		count := r.integer(n, plan.Uint, 8)
		if count >= math.MaxInt {
			r.mismatch(n, "a slice's length")
		}
		r.out = savefile.AppendCount(r.out, int(count)+1)
	default:
		r.out = savefile.AppendCount(r.out, r.length(n)+1)
		r.elements(n, t.Elem, nil)
	}
	r.depth--
}

func (r *reader) elements(n node, elem *savefile.Type, defaults savefile.Defaults) {
	for i, item := range r.items(n) {
		r.push(pathStep{index: i})
		r.value(item, elem, defaults.At(i))
		r.pop()
		must(r.budget.Check(int64(len(r.out))))
	}
}

// appendDefault adds the default of what the file leaves out.
func (r *reader) appendDefault(t *savefile.Type, inherited []byte, suffix string) {
	var err error
	r.out, err = r.schema.AppendDefault(r.out, t, inherited, r.budget)
	must(err)
	_, path := r.typePath()
	if r.changes.Note(savefile.Defaulted, path+suffix) {
		must(r.budget.Spend(int64(64 + len(path) + len(suffix))))
	}
}

// typePath returns the object type or the nearest registered struct, and the path from it.
func (r *reader) typePath() (owner, path string) {
	i := len(r.path) - 1
	for r.path[i].decl == nil {
		i--
	}
	return r.path[i].decl.Name, r.formatPath(r.path[i:], false)
}

// safeName makes a name from a file safe to print: a long one, or one with control
// characters, becomes "...".
func safeName(name string) string {
	if len(name) > 64 || strings.ContainsFunc(name, IsControl) {
		return "..."
	}
	return name
}

// listNames lists the choices in a message.
func listNames(n int, name func(i int) string) string {
	const shown = 20
	names := make([]string, min(n, shown))
	for i := range names {
		names[i] = name(i)
	}
	switch {
	case n == 0:
		return "none"
	case n > shown:
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

// entries sorts a map by its keys' bytes, as a binary save has it.
func (r *reader) entries(n node, t *savefile.Type) {
	type entry struct {
		key, value node
		code       []byte
		unchecked  bool // code is a stand-in
	}
	var entries []entry
	start := len(r.out)
	for key, value := range r.pairs(n) {
		if r.isMapComment(key, t.Key) {
			continue
		}
		r.push(pathStep{key: key})
		unread := r.unchecked.count()
		r.value(key, t.Key, nil)
		r.pop()
		must(r.budget.Spend(int64(64 + len(r.out) - start)))
		entries = append(entries, entry{key, value, bytes.Clone(r.out[start:]), r.unchecked.count() > unread})
		r.out = r.out[:start]
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return bytes.Compare(a.code, b.code) })
	r.out = savefile.AppendCount(r.out, len(entries)+1)
	for i, e := range entries {
		if i > 0 && bytes.Equal(e.code, entries[i-1].code) && !e.unchecked && !entries[i-1].unchecked {
			r.failDuplicate(e.key, entries[i-1].value)
		}
		r.out = append(r.out, e.code...)
		r.push(pathStep{key: e.key})
		r.value(e.value, t.Elem, nil)
		r.pop()
	}
	for _, e := range entries {
		r.budget.Left += int64(64 + len(e.code))
	}
}

func (r *reader) iface(n node, t *savefile.Type) {
	if r.firstByte(n) != '{' {
		r.mismatch(n, `null or {"type": ..., "value": ...}`)
	}
	parts := r.knownKeys(n, "type", "pointer", "value")
	name, pointer, value := r.require(n, parts[0], "type"), parts[1], parts[2]
	d := r.decl(name)
	if d == nil {
		r.out = append(r.out, 0)
		return
	}
	tag := d.Tag(!t.Allows(d.Tag(false)))
	if pointer.pos > 0 {
		tag = d.Tag(r.boolean(pointer))
	}
	if d.Role != plan.Value || !t.Allows(tag) {
		r.fail(name, "cannot hold this %s, only %s", d.Name, listNames(len(t.Accepts), func(i int) string { return r.schema.TagName(t.Accepts[i]) }))
	}
	r.out = savefile.AppendCount(r.out, tag)
	concrete := r.schema.Tagged(tag)
	if value.pos > 0 {
		r.value(value, concrete, nil)
		return
	}
	if concrete.Kind == plan.Pointer {
		r.out = append(r.out, 1)
	}
	r.enter(d.Type)
	r.appendDefault(d.Type, nil, "")
}

// decl returns the type that the string n names, or nil if it is to be dropped.
func (r *reader) decl(n node) *savefile.Decl {
	name, decls := r.name(n), r.schema.Decls
	d := r.schema.Lookup(name)
	if d == nil {
		for _, other := range decls {
			if !looselyEqual(other.Name, name) {
				continue
			}
			if d != nil {
				r.failAmbiguous(n, d.Name, other.Name)
			}
			d = other
		}
		if d == nil {
			return r.unknownType(n, name)
		}
		return d
	}
	if d.Name != name {
		r.changes.Note(savefile.Renamed, name+" to "+d.Name)
	}
	return d
}

func (r *reader) unknownType(n node, name string) *savefile.Decl {
	if r.changes.MayDropType(name) {
		return nil
	}
	has := listNames(len(r.schema.Decls), func(i int) string { return r.schema.Decls[i].Name })
	if r.ownSchema {
		r.fail(n, "has the type %q, and the file's own schema has only %s", safeName(name), has)
	}
	r.failAs(savefile.ErrSchema, n, "has the type %q, and the schema has only %s: correct it, or %s", safeName(name), has, savefile.TypeRemedy(safeName(name)))
	return nil
}
