package savejson

import (
	"slices"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// schemaReader is the inverse of schemaWriter.
type schemaReader struct {
	*reader
	numbered map[int]*savefile.Type
}

func (r *reader) readSchema(n node) {
	r.startPath("this part of the schema")
	var decls []*savefile.Decl
	var definitions, defaults []node
	for _, item := range r.items(n) {
		must(r.budget.Spend(3 * savefile.TypeCost))
		parts := r.knownKeys(item, "name", "role", "version", "type", "default")
		d := &savefile.Decl{Name: r.name(r.require(item, parts[0], "name")), Role: r.role(parts[1]), Version: 1}
		if parts[2].pos > 0 {
			d.Version = r.count(parts[2])
		}
		decls, definitions, defaults = append(decls, d), append(definitions, r.require(item, parts[3], "type")), append(defaults, parts[4])
	}
	r.schema, r.ownSchema = savefile.NewSchema(decls), true
	s := schemaReader{r, map[int]*savefile.Type{}}
	for i, d := range decls {
		s.definition(definitions[i], d.Type, 1)
	}
	r.startPath("the schema")
	if err := r.schema.CheckTypes(); err != nil {
		r.fail(n, "is impossible: %w", err)
	}
	for i, d := range decls {
		if defaults[i].pos > 0 {
			r.startPath("the default of " + d.Name)
			r.out = []byte{}
			r.value(defaults[i], d.Type, nil)
			must(r.budget.Spend(2 * int64(len(r.out))))
			d.Default = r.out
		}
	}
	r.startPath("the schema")
	r.out = nil
	if err := r.schema.Finish(); err != nil {
		r.fail(n, "is impossible: %w", err)
	}
}

func (r *reader) role(n node) plan.Role {
	if n.pos == 0 {
		return plan.Object
	}
	for _, role := range [...]plan.Role{plan.Object, plan.Singleton, plan.Value} {
		if looselyEqual(r.name(n), savefile.RoleName(role)) {
			return role
		}
	}
	r.mismatch(n, "object, singleton or value")
	return 0
}

// The keys of a type, of which those from firstForm on name its form.
var typeKeys = []string{"named", "same", "number", "length", "key", "ref", "own", "any", "anyOwn", "array", "struct", "slice", "map", "pointer", "interface"}

const (
	namedKey = iota
	sameKey
	numberKey
	lengthKey
	keyKey
	firstForm
)

func (r *schemaReader) reference(n node, depth int) *savefile.Type {
	if r.firstByte(n) == '{' {
		parts := r.knownKeys(n, typeKeys...)
		if named := parts[namedKey]; named.pos > 0 {
			return r.declared(named).Type
		}
		if same := parts[sameKey]; same.pos > 0 {
			t := r.numbered[r.count(same)]
			if t == nil {
				r.mismatch(same, "the number of an earlier type")
			}
			return t
		}
	}
	must(r.budget.Spend(savefile.TypeCost))
	t := new(savefile.Type)
	r.definition(n, t, depth)
	return t
}

func (r *schemaReader) definition(n node, t *savefile.Type, depth int) {
	browser.Unwind()
	if depth > savefile.MaxTypeDepth {
		r.fail(n, "has types that lie too deep inside one another")
	}
	if r.firstByte(n) != '{' {
		if !t.SetForm(r.name(n)) || t.Basic() < 0 {
			r.mismatch(n, "a type such as int32")
		}
		return
	}
	parts := r.knownKeys(n, typeKeys...)
	given := func(n node) bool { return n.pos > 0 }
	form := firstForm + slices.IndexFunc(parts[firstForm:], given)
	if form < firstForm || slices.ContainsFunc(parts[form+1:], given) {
		r.mismatch(n, "a type of one form, such as struct or slice,")
	}
	if number := parts[numberKey]; given(number) {
		r.numbered[r.count(number)] = t
	}
	t.SetForm(typeKeys[form])
	switch body := parts[form]; t.Kind {
	case plan.Struct:
		for _, item := range r.items(body) {
			must(r.budget.Spend(savefile.TypeCost))
			pair := r.tuple(item, 2, "a field as [name, type]")
			t.Fields = append(t.Fields, savefile.Field{Name: r.name(pair[0]), Type: r.reference(pair[1], depth+1)})
		}
	case plan.Handle, plan.Interface:
		r.accepted(body, t)
	case plan.Array:
		t.Len, t.Elem = r.count(r.require(n, parts[lengthKey], "length")), r.reference(body, depth+1)
	case plan.Map:
		t.Key = r.reference(r.require(n, parts[keyKey], "key"), depth+1)
		fallthrough
	case plan.Slice, plan.Pointer:
		t.Elem = r.reference(body, depth+1)
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String, plan.Time,
		plan.Grid, plan.List, plan.SortedMap: // have no body
	}
}

func (r *schemaReader) accepted(body node, t *savefile.Type) {
	add := func(n node) {
		pointer := t.Kind == plan.Interface && r.firstByte(n) == '{'
		if pointer {
			n = r.require(n, r.knownKeys(n, "pointer")[0], "pointer")
		}
		switch d := r.declared(n); {
		case (d.Role == plan.Value) != (t.Kind == plan.Interface):
			r.fail(n, "lets a handle lead to a value type, or an interface hold an object type")
		case t.Kind == plan.Interface:
			t.Accepts = append(t.Accepts, d.Tag(pointer))
		default:
			t.Accepts = append(t.Accepts, d.Number)
		}
	}
	if t.Kind == plan.Handle && !t.Poly {
		add(body)
		return
	}
	for _, item := range r.items(body) {
		add(item)
	}
	slices.Sort(t.Accepts)
	t.Accepts = slices.Compact(t.Accepts)
}

func (r *schemaReader) declared(n node) *savefile.Decl {
	d := r.schema.Lookup(r.name(n))
	if d == nil {
		r.mismatch(n, "the name of a type in the schema")
	}
	return d
}
