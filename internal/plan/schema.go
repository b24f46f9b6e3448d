package plan

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Role is what a type was registered as.
type Role uint8

// The roles. Like those of a [Kind], their values are hashed into
// [Schema.Fingerprint] and can never change.
const (
	Object    Role = 0
	Singleton Role = 1
	Value     Role = 2
)

// Decl is a registered type and its options.
type Decl struct {
	Name string
	Type *Type
	Role Role

	Ranked     bool
	Rank       int
	Was        []string
	Dropped    []string
	Default    unsafe.Pointer // a value of Type that nobody may change, or nil
	Version    int
	Migrations []Migration
	Faults     []string // found while registering; each is worded to follow the name

	// Set by Compile.
	Number int  // in IDs: 1 plus the index in Objects; 0 for a value type
	Owns   bool // it can hold an Own, given this schema's value types
}

// Migration turns a value saved at version From into the registered type.
type Migration struct {
	From  int
	Old   *Type
	Apply func(dst, old unsafe.Pointer)
}

// Schema is a checked set of registered types. It never changes, so worlds and
// goroutines share it.
type Schema struct {
	Objects []*Decl // singletons too, by name
	Values  []*Decl // by name

	Catalogs      []*Catalog    // by name
	CatalogHashes []CatalogHash // one for each, which the Fingerprint does not cover

	// Fingerprint is equal for schemas whose states and checksums agree: it
	// covers names, roles, versions and the shape of every type.
	Fingerprint uint64

	// Described caches the schema as saves hold it, for package savefile.
	Described atomic.Value

	serial uint64 // tells it from the others in the process; never reaches state
	byType map[reflect.Type]*Decl
	tagged []*Type  // T and *T for each value type
	tags   []uint32 // by Type.serial
}

var lastSchema atomic.Uint64

// Compile orders and checks decls, which it takes over. The error lists every
// fault, one a line. If there is none, the catalogs are frozen.
func Compile(decls []*Decl, catalogs ...*Catalog) (*Schema, error) {
	decls = slices.Clone(decls)
	slices.SortStableFunc(decls, func(a, b *Decl) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type.Go.String(), b.Type.Go.String()))
	})
	s := &Schema{serial: lastSchema.Add(1), byType: map[reflect.Type]*Decl{}, Catalogs: slices.Clone(catalogs)}
	slices.SortStableFunc(s.Catalogs, func(a, b *Catalog) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.EntryType.String(), b.EntryType.String()))
	})
	for _, d := range decls {
		s.byType[d.Type.Go] = d
		if d.Role == Value {
			s.Values = append(s.Values, d)
			s.addTag(d.Type)
			s.addTag(Of(reflect.PointerTo(d.Type.Go)))
		} else {
			s.Objects = append(s.Objects, d)
			d.Number = len(s.Objects)
		}
	}
	if faults := s.check(decls); faults != nil {
		return nil, errors.Join(faults...)
	}
	var shape []byte
	for _, d := range decls {
		shape = fmt.Appendf(shape, "%q %d %d ", d.Name, d.Role, d.Version)
		shape = s.appendShape(shape, d.Type, map[*Type]int{})
	}
	s.Fingerprint = xxh3.Hash(shape)
	return s, nil
}

func (s *Schema) addTag(t *Type) {
	s.tagged = append(s.tagged, t)
	if short := t.serial + 1 - len(s.tags); short > 0 {
		s.tags = append(s.tags, make([]uint32, short)...)
	}
	s.tags[t.serial] = uint32(len(s.tagged))
}

// Shape is a hash of t's kinds and field names, the same on every machine.
func (t *Type) Shape() uint64 {
	return xxh3.Hash(new(Schema).appendShape(nil, t, map[*Type]int{}))
}

func (s *Schema) appendShape(b []byte, t *Type, seen map[*Type]int) []byte {
	if t.Kind == Struct || t.Elem != nil {
		if n, ok := seen[t]; ok {
			return fmt.Appendf(b, "(^%d)", n)
		}
		seen[t] = len(seen)
	}
	b = fmt.Appendf(b, "(%d %d %d %t %t", t.Kind, t.Width, t.Len, t.Strong, t.Poly)
	if d := s.byType[t.Target]; d != nil {
		b = fmt.Appendf(b, " %q", d.Name)
	}
	if c := s.CatalogOf(t); c != nil {
		b = fmt.Appendf(b, " %q", c.Name)
	}
	for _, f := range t.Fields {
		if !f.Skip {
			b = fmt.Appendf(b, " %q", f.Name)
		}
	}
	for part := range t.Parts {
		b = s.appendShape(b, part, seen)
	}
	return append(b, ')')
}

// Lookup returns how g was registered, or nil.
func (s *Schema) Lookup(g reflect.Type) *Decl { return s.byType[g] }

// DeclOf returns the type that id names, or nil.
func (s *Schema) DeclOf(id ID) *Decl {
	if n := id.Number(); s != nil && n >= 1 && n <= len(s.Objects) {
		return s.Objects[n-1]
	}
	return nil
}

// TagOf returns the number that stands for a dynamic type in an encoded interface: 2i+1
// for Values[i] and 2i+2 for a pointer to it. It is 0 for any other type.
func (s *Schema) TagOf(dynamic *Type) int {
	if s == nil || dynamic.serial >= len(s.tags) {
		return 0
	}
	return int(s.tags[dynamic.serial])
}

// Tagged is the inverse of [Schema.TagOf]. It returns nil for an unknown tag.
func (s *Schema) Tagged(tag int) *Type {
	if s == nil || tag < 1 || tag > len(s.tagged) {
		return nil
	}
	return s.tagged[tag-1]
}

// ValueName returns the registered name of what an interface holds, after a *
// for a pointer.
func (s *Schema) ValueName(dynamic *Type) string {
	switch tag := s.TagOf(dynamic); {
	case tag == 0:
		return dynamic.Go.String()
	case tag%2 == 0:
		return "*" + s.Values[tag/2-1].Name
	default:
		return s.Values[tag/2].Name
	}
}

// Accepts reports whether a handle of the given type may lead to d.
func (handle *Type) Accepts(d *Decl) bool {
	if handle.Poly {
		return reflect.PointerTo(d.Type.Go).Implements(handle.Target)
	}
	return handle.Target == nil || handle.Target == d.Type.Go
}

// Same reports whether the two schemas give the same Go types the same names.
func (s *Schema) Same(other *Schema) bool {
	same := func(a, b *Decl) bool { return a.Name == b.Name && a.Type == b.Type && a.Role == b.Role }
	return s == other || slices.EqualFunc(s.Objects, other.Objects, same) && slices.EqualFunc(s.Values, other.Values, same)
}

func (s *Schema) unregistered(dynamic *Type) *Fault {
	if remedy := identityRemedy(dynamic.Go); remedy != "" {
		return Faultf("holds %s", identityFault(dynamic.Go, remedy))
	}
	named := dynamic.Go
	if dynamic.Kind == Pointer {
		named = dynamic.Elem.Go
	}
	if s != nil && s.byType[named] != nil {
		return Faultf("holds a %s, which is an object type: keep a biota.Any or biota.Ref to it instead", dynamic.Go)
	}
	return Faultf("holds a %s, which is not registered: call biota.RegisterValue[%s]", dynamic.Go, named)
}
