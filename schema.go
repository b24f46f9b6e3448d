package biota

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
)

// Schema lists the types that a world may hold. The order of registration
// changes nothing. Faults are reported by [NewWorld], all at once.
//
// A Schema is safe for concurrent use. Types registered after a world was made
// are not in that world.
type Schema struct {
	mu       sync.Mutex
	regs     []store.Registration
	catalogs []*plan.Catalog
	layout   *store.Layout // nil until a world needs it
}

// NewSchema returns an empty schema.
func NewSchema() *Schema { return new(Schema) }

// Register adds an object type: its values are stored by type and reached by
// handle. The name stands for the type in saves.
//
// *T may have the methods OnCreate, OnDestroy and OnLoad, each of them a
// func(w *World, self ID).
func Register[T any](s *Schema, name string, opts ...TypeOption) {
	s.register(store.RegistrationOf[T](name, plan.Object), opts)
}

// RegisterSingleton adds a type of which each world has exactly one object,
// found by [Singleton]. Of the hooks, only OnLoad ever runs for it.
func RegisterSingleton[T any](s *Schema, name string, opts ...TypeOption) {
	s.register(store.RegistrationOf[T](name, plan.Singleton), opts)
}

// RegisterValue adds a type that may sit in an interface field, as T or *T.
func RegisterValue[T any](s *Schema, name string, opts ...TypeOption) {
	s.register(store.RegistrationOf[T](name, plan.Value), opts)
}

func (s *Schema) register(reg store.Registration, opts []TypeOption) {
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&reg.Decl)
		}
	}
	if reg.Role != plan.Value {
		findHooks(&reg)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.regs, s.layout = append(s.regs, reg), nil
}

func (s *Schema) compile() (layout *store.Layout, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.layout == nil {
		s.layout, err = store.NewLayout(s.regs, s.catalogs...)
	}
	return s.layout, err
}

// TypeOption says more about a type that is being registered.
type TypeOption struct{ apply func(*plan.Decl) }

// Rank lets a type own only types of a greater rank, which rules out ownership
// cycles among ranked types. A type without a rank may own anything.
func Rank(n int) TypeOption {
	return TypeOption{func(d *plan.Decl) {
		if d.Role == plan.Value {
			d.Faults = append(d.Faults, "is a value type, which has no Rank: rank the objects that hold it")
		}
		d.Ranked, d.Rank = true, n
	}}
}

// Was gives the names that the type had in older saves.
func Was(oldNames ...string) TypeOption {
	oldNames = slices.Clone(oldNames)
	return TypeOption{func(d *plan.Decl) { d.Was = append(d.Was, oldNames...) }}
}

// Dropped names fields that older saves hold and that the type has given up.
func Dropped(fields ...string) TypeOption {
	fields = slices.Clone(fields)
	return TypeOption{func(d *plan.Decl) { d.Dropped = append(d.Dropped, fields...) }}
}

// Default gives the values of the fields that a save lacks, and a singleton's
// first value. T must be the registered type.
func Default[T any](v T) TypeOption {
	t, value := plan.For[T](), unsafe.Pointer(new(T))
	if new(plan.Copier).Copy(t, value, unsafe.Pointer(&v)) != nil {
		value = unsafe.Pointer(&v) // NewWorld meets the same fault, and reports it
	}
	return TypeOption{func(d *plan.Decl) {
		if fits(d, t, "Default") {
			d.Default = value
		}
	}}
}

// Version numbers the type's shape, from 1. Raise it for a change that needs
// [Migrate].
func Version(n int) TypeOption { return TypeOption{func(d *plan.Decl) { d.Version = n }} }

// Migrate loads values saved at version from as an Old, and passes them through
// f. New must be the registered type, so each old version has a migration of its
// own, straight to the present.
func Migrate[Old, New any](from int, f func(Old) New) TypeOption {
	return TypeOption{func(d *plan.Decl) {
		if f == nil {
			d.Faults = append(d.Faults, "has a Migrate with a nil function: pass one")
		} else if fits(d, plan.For[New](), "Migrate") {
			apply := func(dst, old unsafe.Pointer) { *(*New)(dst) = f(*(*Old)(old)) }
			d.Migrations = append(d.Migrations, plan.Migration{From: from, Old: plan.For[Old](), Apply: apply})
		}
	}}
}

func fits(d *plan.Decl, t *plan.Type, option string) bool {
	if t != d.Type {
		d.Faults = append(d.Faults, fmt.Sprintf("has a %s for another type, %s: make it give a %s", option, t.Go, d.Type.Go))
	}
	return t == d.Type
}
