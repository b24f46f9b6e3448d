package savejson

// A struct is written as an object or, if it is a vector, as a list. An object's key may
// be a field's Go name, an earlier name or the name in its json tag, and may belong to an
// embedded struct. The best likeness wins and then, as in Go, the shallowest field, and
// then a Go name over a json one. Two fields that tie are an error.

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// fieldName is one name by which a key may mean a field.
type fieldName struct {
	name, folded string
	index        []int  // the embedded fields that lead to the field, and then the field
	path         string // the same by name, as in Stats.Luck
	earlier      bool   // it is from a was tag
	tagged       bool   // it is from a json tag
}

// flatMember is a member that belongs to an embedded struct.
type flatMember struct {
	member
	index []int // as in fieldName
}

func (r *reader) fields(n node, t *savefile.Type, inherited []byte) {
	scratch := 48 * int64(len(t.Fields)) // for members and defaults, at each depth
	must(r.budget.Spend(scratch))
	var few [16]member
	members := append(few[:0], make([]member, len(t.Fields))...)
	var flat []flatMember
	if r.firstByte(n) == '[' && isVector(t) {
		r.vector(n, t, members)
	} else {
		flat = r.matchKeys(n, t, members)
	}
	if inherited == nil {
		inherited = r.oldDefaults[t]
	}
	start := len(r.out)
	r.appendFields(t, inherited, members, flat)
	r.budget.Left += scratch
	if t.Plan != nil && t.Plan.Kind == plan.Grid {
		r.checkGrid(n, t, r.out[start:])
	}
}

// checkGrid finds a wrong size while its line is still known.
func (r *reader) checkGrid(n node, t *savefile.Type, encoded []byte) {
	width, rest := r.schema.Cut(t.Fields[0].Type, encoded)
	height, rest := r.schema.Cut(t.Fields[1].Type, rest)
	prefix, _ := savefile.Count(rest)
	if f := plan.GridFault(width.Int(), height.Int(), max(prefix-1, 0)); f != nil {
		r.fail(n, "%w", f.Err)
	}
}

// isVector reports whether t is a struct of numbers, or of such structs.
func isVector(t *savefile.Type) bool {
	return t.Kind == plan.Struct && len(t.Fields) > 0 && !slices.ContainsFunc(t.Fields, func(f savefile.Field) bool {
		return !isNumber(f.Type) && (f.Type.MinSize == 0 || !isVector(f.Type))
	})
}

func isNumber(t *savefile.Type) bool {
	return t.Kind == plan.Int || t.Kind == plan.Uint || t.Kind == plan.Float || t.Kind == plan.Fixed
}

func (r *reader) vector(n node, t *savefile.Type, members []member) {
	if count := r.length(n); count != len(t.Fields) {
		r.fail(n, "has %d items: give %d, for %s, or name the fields in { }", count, len(t.Fields), listFields(t))
	}
	for i, item := range r.items(n) {
		members[i].value = item
	}
}

func listFields(t *savefile.Type) string {
	return listNames(len(t.Fields), func(i int) string { return t.Fields[i].Name })
}

// matchKeys sets the member of each of t's fields, and returns those of embedded structs.
func (r *reader) matchKeys(n node, t *savefile.Type, members []member) (flat []flatMember) {
	next := 0 // the likely field, since a generated file has them in order
	for key, value := range r.members(n) {
		m, unknown := member{key, value, exact}, key
		if next < len(t.Fields) && t.Fields[next].Name == string(r.bytes(key)) {
			unknown = r.claim(&members[next], m)
			next++
		} else if f := r.field(&m, t); f == nil && isComment(r.bytes(key)) {
			continue
		} else if f != nil && len(f.index) == 1 {
			unknown, next = r.claim(&members[f.index[0]], m), f.index[0]+1
		} else if f != nil {
			at := slices.IndexFunc(flat, func(other flatMember) bool { return slices.Equal(other.index, f.index) })
			if at < 0 {
				at, flat = len(flat), append(flat, flatMember{index: f.index})
			}
			unknown = r.claim(&flat[at].member, m)
		}
		if unknown.pos > 0 {
			r.dropField(unknown, t)
		}
	}
	return flat
}

func (r *reader) appendFields(t *savefile.Type, inherited []byte, members []member, flat []flatMember) {
	defaults := r.schema.PartDefaults(t, inherited)
	for i, f := range t.Fields {
		var within []flatMember
		for _, m := range flat {
			if m.index[0] == i {
				within = append(within, flatMember{m.member, m.index[1:]})
			}
		}
		whole := members[i].value
		if whole.pos == 0 && within == nil {
			if f.Type.MinSize > 0 {
				r.appendDefault(f.Type, defaults.At(i), "."+f.Name)
			}
			continue
		}
		if whole.pos > 0 && within != nil {
			r.fail(within[0].key, "has %s, a field of %s, which is also given whole at %s: move the key in there", r.excerpt(within[0].key), f.Name, r.position(int(whole.pos)))
		}
		r.push(pathStep{name: f.Name})
		if within == nil {
			r.value(whole, f.Type, defaults.At(i))
		} else {
			r.embedded(f.Type, defaults.At(i), within)
		}
		r.pop()
	}
}

// embedded appends a struct, or a pointer to one, whose fields were written flat.
func (r *reader) embedded(t *savefile.Type, inherited []byte, given []flatMember) {
	if t.Kind == plan.Pointer {
		r.descend(given[0].key)
		r.out = append(r.out, 1)
		r.embedded(t.Elem, r.schema.PartDefaults(t, inherited).At(0), given)
		r.depth--
		return
	}
	r.enter(t)
	members := make([]member, len(t.Fields))
	var flat []flatMember
	for _, m := range given {
		if len(m.index) == 1 {
			members[m.index[0]] = m.member
		} else {
			flat = append(flat, m)
		}
	}
	r.appendFields(t, inherited, members, flat)
}

// field returns the name that m's key means, or nil, and sets m's likeness to it.
func (r *reader) field(m *member, t *savefile.Type) *fieldName {
	key, names := r.name(m.key), r.namesOf(t)
	folded := fold(key)
	var best, tied *fieldName
	for i := range names {
		f := &names[i]
		if f.folded != folded {
			continue
		}
		like, order := likenessOf(key, f.name), 1
		if best != nil {
			order = cmp.Or(cmp.Compare(like, m.likeness), cmp.Compare(len(best.index), len(f.index)))
		}
		if order == 0 && f.tagged != best.tagged { // a save has the Go name
			if order = 1; f.tagged {
				order = -1
			}
		}
		if order > 0 {
			best, tied, m.likeness = f, nil, like
		} else if order == 0 && f.path != best.path {
			tied = f
		}
	}
	switch {
	case tied != nil && len(best.index) > 1:
		r.fail(m.key, "has %s, which could mean %s or %s: write it inside the one that you mean", r.excerpt(m.key), best.path, tied.path)
	case tied != nil:
		r.failAmbiguous(m.key, best.path, tied.path)
	case best != nil && best.earlier:
		_, path := r.typePath()
		r.changes.Note(savefile.Renamed, path+"."+key+" to "+best.path)
	}
	return best
}

func (r *reader) namesOf(t *savefile.Type) []fieldName {
	names, ok := r.fieldNames[t]
	if !ok {
		names = appendNames(nil, []*savefile.Type{t}, fieldName{})
		must(r.budget.Spend(160 * int64(1+len(names))))
		if r.fieldNames == nil {
			r.fieldNames = map[*savefile.Type][]fieldName{}
		}
		r.fieldNames[t] = names
	}
	return names
}

// appendNames adds the names of the last of structs, each of which embeds the next.
// outer is the field that leads to it.
func appendNames(names []fieldName, structs []*savefile.Type, outer fieldName) []fieldName {
	t := structs[len(structs)-1]
	for i, f := range t.Fields {
		here := fieldName{index: append(slices.Clip(outer.index), i), path: strings.TrimPrefix(outer.path+"."+f.Name, ".")}
		add := func(name string, earlier, tagged bool) {
			names = append(names, fieldName{name, fold(name), here.index, here.path, earlier, tagged})
		}
		add(f.Name, false, false)
		for _, name := range f.Was {
			add(name, !looselyEqual(name, f.Name), false)
		}
		if t.Plan == nil || t.Plan.Go.Kind() != reflect.Struct {
			continue
		}
		declared, _ := t.Plan.Go.FieldByName(f.Name)
		tag := declared.Tag.Get("json")
		if name, _, _ := strings.Cut(tag, ","); name != "" && tag != "-" {
			add(name, false, true)
		}
		inner := f.Type
		if inner.Kind == plan.Pointer {
			inner = inner.Elem
		}
		if declared.Anonymous && inner.Kind == plan.Struct && !slices.Contains(structs, inner) {
			names = appendNames(names, append(structs, inner), here)
		}
	}
	return names
}

// dropField fails unless the value of key, which names no field of t, may be left unread.
func (r *reader) dropField(key node, t *savefile.Type) {
	name := r.name(key)
	owner, path := r.typePath()
	holder := t
	for _, inner := range r.embeddedIn(t) {
		if given := slices.IndexFunc(inner.Dropped, func(old string) bool { return looselyEqual(old, name) }); given >= 0 {
			holder, name = inner, inner.Dropped[given]
			break
		}
	}
	switch {
	case r.changes.MayDropField(holder, path, name):
	case r.leaveToGame(key, "has no field %s, but %s", r.excerpt(key), listFields(t)):
	case r.ownSchema:
		r.fail(key, "has no field %s in the file's own schema, but %s", r.excerpt(key), listFields(t))
	case r.game == nil:
		r.failAs(savefile.ErrSchema, key, "has no field %s, but %s: use one of those, since only the game knows other names", r.excerpt(key), listFields(t))
	default:
		r.failAs(savefile.ErrSchema, key, "has no field %s, but %s: correct the key, or %s", r.excerpt(key), listFields(t), savefile.FieldRemedy(owner, path, safeName(name)))
	}
}

// embeddedIn returns t and the structs whose fields may be written flat in it.
func (r *reader) embeddedIn(t *savefile.Type) []*savefile.Type {
	structs := []*savefile.Type{t}
	for _, f := range r.namesOf(t) {
		inner := t
		for _, i := range f.index[:len(f.index)-1] {
			if inner = inner.Fields[i].Type; inner.Kind == plan.Pointer {
				inner = inner.Elem
			}
		}
		if !slices.Contains(structs, inner) {
			structs = append(structs, inner)
		}
	}
	return structs
}
