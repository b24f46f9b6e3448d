package plan

import (
	"reflect"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// rootPath is the package that declares the handles.
const rootPath = "github.com/biota/biota"

// Type is the compiled form of a Go type. There is one for each Go type in the
// process, whatever the schema, and it never changes once [Of] has returned it.
type Type struct {
	Go    reflect.Type
	Kind  Kind
	Size  uintptr // in memory
	Width int     // of a number, bool or handle when encoded: an int has 8 bytes everywhere

	Fields []Field // of a Struct, in declared order
	Elem   *Type   // of an Array, Slice, Map, Pointer or container
	Key    *Type   // of a Map or SortedMap
	Len    int     // of an Array

	Target reflect.Type // what a Handle leads to; nil for a bare ID
	Strong bool         // an Own or AnyOwn
	Poly   bool         // an Any or AnyOwn, whose Target is an interface

	EntryType reflect.Type // what a Def's catalog holds

	Pointers bool // it contains Go pointers, so it cannot be copied as bytes
	Deep     bool // a shallow copy would share mutable state
	Dense    bool // its memory is its encoding, NaN payloads aside
	MinSize  int  // of its encoding

	// What it may hold at any depth. An interface may hold anything.
	Handles, Owns, Blends bool
	Defs                  bool // it holds a Def, outside any interface
	Containers            bool // it is or holds a Grid, List or SortedMap, outside any interface
	WireTags              bool // it holds a field with a [Wire] tag, outside any interface

	serial      int            // indexes a schema's tables; never reaches state
	ptrWord     unsafe.Pointer // the runtime's type word for *T
	direct      bool           // an interface holds it in its data word, unboxed
	stateFields []*Field       // the Fields that are not skipped
	leaves      []leaf
	copyOps     []op
	codingOps   []op
	handleOps   []op
	ownedOps    []op
	container   *containerType
	cases       atomic.Pointer[[]ifaceCase] // the types seen in this Interface
}

// Field is one field of a struct.
type Field struct {
	Name     string
	Offset   uintptr
	Type     *Type // nil if Skip
	Embedded bool  // it is an embedded struct
	Tag
	goType reflect.Type
}

var (
	compiled  sync.Map // reflect.Type to *Type
	compiling sync.Mutex
	serials   int
)

// Of returns the compiled form of t. It accepts any type: [Compile] is what
// refuses those that cannot be state.
func Of(t reflect.Type) *Type {
	if known, ok := compiled.Load(t); ok {
		return known.(*Type)
	}
	compiling.Lock()
	defer compiling.Unlock()
	b := builder{fresh: map[reflect.Type]*Type{}}
	root := b.build(t)
	b.propagateFlags()
	for _, t := range b.order {
		t.flatten()
	}
	for _, t := range b.order {
		compiled.Store(t.Go, t)
	}
	return root
}

// For is [Of] for a type argument.
func For[T any]() *Type { return Of(reflect.TypeFor[T]()) }

// builder compiles a type and all that it refers to. None of them is published
// until all are complete, since they may be recursive.
type builder struct {
	fresh map[reflect.Type]*Type
	order []*Type
}

func (b *builder) build(g reflect.Type) *Type {
	if known, ok := compiled.Load(g); ok {
		return known.(*Type)
	}
	if t := b.fresh[g]; t != nil {
		return t
	}
	serials++
	t := &Type{Go: g, Size: g.Size(), Pointers: hasPointers(g), serial: serials}
	t.ptrWord = wordsOf(reflect.Zero(reflect.PointerTo(g)).Interface()).word
	t.direct = isDirect(g)
	b.fresh[g] = t
	b.order = append(b.order, t)
	if isIdentity(g) {
		return t // as Refused
	}

	switch g.Kind() {
	case reflect.Bool:
		t.Kind, t.Width = Bool, 1
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		t.Kind, t.Width = Int, int(t.Size)
		if g.PkgPath() == rootPath+"/fixed" && g.Name() == "Num" {
			t.Kind = Fixed
		}
	case reflect.Int:
		t.Kind, t.Width = Int, 8
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		t.Kind, t.Width = Uint, int(t.Size)
		if g.PkgPath() == rootPath && g.Name() == "ID" {
			t.Kind, t.Handles = Handle, true
		}
	case reflect.Uint, reflect.Uintptr:
		t.Kind, t.Width = Uint, 8
	case reflect.Float32, reflect.Float64:
		t.Kind, t.Width = Float, int(t.Size)
	case reflect.Complex64, reflect.Complex128:
		t.Kind, t.Width = Complex, int(t.Size)
	case reflect.String:
		t.Kind = String
	case reflect.Array:
		t.Kind, t.Len, t.Elem = Array, g.Len(), b.build(g.Elem())
	case reflect.Slice:
		t.Kind, t.Deep, t.Elem = Slice, true, b.build(g.Elem())
	case reflect.Map:
		t.Kind, t.Deep, t.Key, t.Elem = Map, true, b.build(g.Key()), b.build(g.Elem())
	case reflect.Pointer:
		t.Kind, t.Deep, t.Elem = Pointer, true, b.build(g.Elem())
	case reflect.Interface:
		t.Kind, t.Deep, t.Handles, t.Owns, t.Blends = Interface, true, true, true, true
	case reflect.Struct:
		b.buildStruct(t)
	}
	return t
}

func (b *builder) buildStruct(t *Type) {
	if t.Go.ConvertibleTo(reflect.TypeFor[time.Time]()) {
		t.Kind = Time
		return
	}
	if t.describeHandle() || t.describeDef() || b.buildContainer(t) {
		return
	}
	t.Kind = Struct
	for f := range t.Go.Fields() {
		field := Field{Name: f.Name, Offset: f.Offset, Tag: parseTag(f.Tag), goType: f.Type}
		field.Skip = field.Skip || f.Name == "_"
		if name, ok := f.Tag.Lookup("saved"); ok && f.PkgPath == rootPath+"/space" {
			field.Name = name // a Shape's fields are saved under the names of its methods
		}
		if !field.Skip {
			field.Type = b.build(f.Type)
			field.Embedded = f.Anonymous && field.Type.Kind == Struct
		}
		t.Blends = t.Blends || field.Blend.On
		t.WireTags = t.WireTags || field.Wire != Wire{}
		t.Fields = append(t.Fields, field)
	}
	for i := range t.Fields {
		if !t.Fields[i].Skip {
			t.stateFields = append(t.stateFields, &t.Fields[i])
		}
	}
}

// describeHandle recognises a handle by its zero-size first field, which also
// finds the types that users define from one.
func (t *Type) describeHandle() bool {
	if t.Go.NumField() != 2 || t.Go.Field(0).PkgPath != rootPath {
		return false
	}
	mark := t.Go.Field(0)
	switch mark.Name {
	case "weak":
	case "strong":
		t.Strong = true
	case "anyWeak":
		t.Poly = true
	case "anyStrong":
		t.Strong, t.Poly = true, true
	default:
		return false
	}
	t.Kind, t.Width, t.Target = Handle, 8, mark.Type.Elem().Elem()
	t.Handles, t.Owns = true, t.Strong
	return true
}

// propagateFlags passes Deep, Handles, Owns, Blends, Defs, Containers and WireTags from each type to the types
// that contain it. It repeats until nothing changes, since types may be recursive.
func (b *builder) propagateFlags() {
	for again := true; again; {
		again = false
		for _, t := range b.order {
			before := [...]bool{t.Deep, t.Handles, t.Owns, t.Blends, t.Defs, t.Containers, t.WireTags}
			for part := range t.Parts {
				t.Deep = t.Deep || part.Deep
				t.Handles = t.Handles || part.Handles
				t.Owns = t.Owns || part.Owns
				t.Blends = t.Blends || part.Blends && !t.Kind.IsContainer()
				t.Defs = t.Defs || part.Defs
				t.Containers = t.Containers || part.Containers
				t.WireTags = t.WireTags || part.WireTags
			}
			again = again || before != [...]bool{t.Deep, t.Handles, t.Owns, t.Blends, t.Defs, t.Containers, t.WireTags}
		}
	}
}

// Parts yields the types that t holds directly, skipped fields aside.
func (t *Type) Parts(yield func(*Type) bool) {
	for _, part := range [...]*Type{t.Key, t.Elem} {
		if part != nil && !yield(part) {
			return
		}
	}
	for i := range t.Fields {
		if f := &t.Fields[i]; !f.Skip && !yield(f.Type) {
			return
		}
	}
}

func hasPointers(g reflect.Type) bool {
	switch g.Kind() {
	case reflect.Array:
		return g.Len() > 0 && hasPointers(g.Elem())
	case reflect.Struct:
		for f := range g.Fields() {
			if hasPointers(f.Type) {
				return true
			}
		}
		return false
	}
	return g.Kind() > reflect.Complex128
}
