package savefile

// This file encodes and parses the schema of a binary save. A type is a code
// followed by its parts. Types may be shared or recursive, so a compound type is
// defined once, takes the next index when its code is written, and is referred to by
// that index afterwards. The encoder and the parser must hand out indexes in the
// same order. The codes are part of the format and never change.

import (
	"bytes"
	"math"
	"slices"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
)

// The codes of types in a file, after those of the Basics.
const (
	codeRef = len(Basics) + 1 + iota
	codeOwn
	codeAny // from here to codeInterface, types take an index as they appear
	codeAnyOwn
	codeArray
	codeStruct
	codeSlice
	codeMap
	codePointer
	codeInterface
	codeDeclared // a registered type, by its index
	codeEarlier  // an earlier type, by its index
)

// forms describes the codes from codeRef on.
var forms = [...]struct {
	name         string
	kind         plan.Kind
	strong, poly bool
}{
	{"ref", plan.Handle, false, false}, {"own", plan.Handle, true, false},
	{"any", plan.Handle, false, true}, {"anyOwn", plan.Handle, true, true},
	{name: "array", kind: plan.Array}, {name: "struct", kind: plan.Struct},
	{name: "slice", kind: plan.Slice}, {name: "map", kind: plan.Map},
	{name: "pointer", kind: plan.Pointer}, {name: "interface", kind: plan.Interface},
}

// roles lists the roles by their codes.
var roles = [...]plan.Role{plan.Object, plan.Singleton, plan.Value}

// RoleName returns object, singleton or value.
func RoleName(role plan.Role) string {
	return [...]string{"object", "singleton", "value"}[slices.Index(roles[:], role)]
}

func (t *Type) code() int {
	if i := t.Basic(); i >= 0 {
		return i + 1
	}
	for i, f := range forms {
		if f.kind == t.Kind && f.strong == t.Strong && f.poly == t.Poly {
			return codeRef + i
		}
	}
	panic("savefile: a type has no code")
}

func (t *Type) setCode(code int) {
	if code < codeRef {
		t.SetBasic(Basics[code-1])
		return
	}
	f := forms[code-codeRef]
	if t.Kind, t.Strong, t.Poly = f.kind, f.strong, f.poly; f.kind == plan.Handle {
		t.Width = 8
	}
}

func formName(code int) string {
	if code < codeRef {
		return Basics[code-1].Name
	}
	return forms[code-codeRef].name
}

// SetForm is the inverse of [Type.Form]. It reports whether there is such a form.
func (t *Type) SetForm(name string) bool {
	for code := 1; code < codeDeclared; code++ {
		if formName(code) == name {
			t.setCode(code)
			return true
		}
	}
	return false
}

// Indexed reports whether t is defined once and then referred to by an index.
func (t *Type) Indexed() bool { return t.Decl == nil && t.code() >= codeAny }

type typeEncoder struct {
	buf     []byte
	decls   map[*Decl]int
	seen    map[*Type]int
	tooDeep bool
}

func (s *Schema) encode() (code []byte, ok bool) {
	e := typeEncoder{decls: map[*Decl]int{}, seen: map[*Type]int{}}
	e.uvarint(len(s.Decls))
	for i, d := range s.Decls {
		e.decls[d] = i
		e.buf = AppendText(e.buf, d.Name)
		e.uvarint(slices.Index(roles[:], d.Role), d.Version)
	}
	for _, d := range s.Decls {
		e.definition(d.Type, 1)
		if d.Default == nil {
			e.uvarint(0)
		} else {
			e.uvarint(len(d.Default) + 1)
			e.buf = append(e.buf, d.Default...)
		}
	}
	return e.buf, !e.tooDeep
}

func (e *typeEncoder) uvarint(ns ...int) {
	for _, n := range ns {
		e.buf = AppendCount(e.buf, n)
	}
}

func (e *typeEncoder) reference(t *Type, depth int) {
	switch n, isEarlier := e.seen[t]; {
	case t.Decl != nil:
		e.uvarint(codeDeclared, e.decls[t.Decl])
	case isEarlier:
		e.uvarint(codeEarlier, n)
	case depth > MaxTypeDepth:
		e.tooDeep = true
	default:
		if t.Indexed() {
			e.seen[t] = len(e.seen)
		}
		e.definition(t, depth)
	}
}

func (e *typeEncoder) definition(t *Type, depth int) {
	browser.Unwind()
	code := t.code()
	e.uvarint(code)
	switch code {
	case codeRef, codeOwn:
		e.uvarint(t.Accepts[0])
	case codeAny, codeAnyOwn, codeInterface:
		e.uvarint(len(t.Accepts))
		e.uvarint(t.Accepts...)
	case codeStruct:
		e.uvarint(len(t.Fields))
		for _, f := range t.Fields {
			e.buf = AppendText(e.buf, f.Name)
			e.reference(f.Type, depth+1)
		}
	case codeArray:
		e.uvarint(t.Len)
		fallthrough
	default:
		for part := range t.Parts {
			e.reference(part, depth+1)
		}
	}
}

// TypeCost is about how much memory a parsed type takes, at most.
const TypeCost = 400

type typeParser struct {
	cursor
	schema *Schema
	seen   []*Type
}

func parseSchema(code []byte, budget *Budget) (*Schema, error) {
	p := typeParser{cursor: cursor{data: code, what: "schema", budget: budget}}
	decls := make([]*Decl, p.count(8))
	for i := 0; i < len(decls) && p.spend(3, TypeCost) > 0; i++ {
		decls[i] = &Decl{Name: p.text(), Role: roles[p.uvarint(len(roles)-1)], Version: p.uvarint(math.MaxInt32)}
		if i > 0 && decls[i].Name <= decls[i-1].Name {
			p.fail("is out of order")
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	p.schema = NewSchema(decls)
	for _, d := range decls {
		p.definition(d.Type, p.uvarint(codeInterface), 1)
		if n := p.uvarint(len(p.data)); n > 0 {
			d.Default = bytes.Clone(p.take(p.spend(n-1, 2)))
		}
	}
	if err := p.end(); err != nil {
		return nil, err
	}
	err := p.schema.CheckTypes()
	if err == nil {
		err = p.schema.Finish()
	}
	if err != nil {
		return nil, Damagedf("in its schema, %w", err)
	}
	return p.schema, nil
}

func (p *typeParser) reference(depth int) *Type {
	switch code := p.uvarint(codeEarlier); code {
	case codeDeclared:
		return p.schema.Decls[p.uvarint(len(p.schema.Decls)-1)].Type
	case codeEarlier:
		if n := p.uvarint(len(p.seen) - 1); p.err == nil {
			return p.seen[n]
		}
		return nil
	default:
		if p.spend(1, TypeCost) == 0 {
			return nil
		}
		t := new(Type)
		if code >= codeAny {
			p.seen = append(p.seen, t)
		}
		p.definition(t, code, depth)
		return t
	}
}

func (p *typeParser) definition(t *Type, code, depth int) {
	browser.Unwind()
	if code == 0 || depth > MaxTypeDepth {
		p.fail("has a type that is unknown, or lies too deep")
		return
	}
	t.setCode(code)
	switch code {
	case codeRef, codeOwn:
		t.Accepts = p.ascending(1, len(p.schema.Objects))
	case codeAny, codeAnyOwn:
		t.Accepts = p.ascending(p.count(8), len(p.schema.Objects))
	case codeInterface:
		t.Accepts = p.ascending(p.count(8), len(p.schema.tagged))
	case codeStruct:
		t.Fields = make([]Field, p.count(96))
		for i := range t.Fields {
			t.Fields[i] = Field{Name: p.text(), Type: p.reference(depth + 1)}
		}
	case codeArray:
		t.Len = p.uvarint(maxSize)
		t.Elem = p.reference(depth + 1)
	case codeMap:
		t.Key = p.reference(depth + 1)
		t.Elem = p.reference(depth + 1)
	case codeSlice, codePointer:
		t.Elem = p.reference(depth + 1)
	}
}

// ascending reads n numbers from 1 to limit, each above the last.
func (p *typeParser) ascending(n, limit int) []int {
	list, previous := make([]int, n), 0
	for i := range list {
		if list[i] = p.uvarint(limit); list[i] <= previous {
			p.fail("has a list of types that is out of order")
		}
		previous = list[i]
	}
	return list
}
