package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/biota/biota/vet/internal/flow"
)

type originKind uint8

const (
	fromRead      originKind = iota + 1 // points into an object, for reading only
	fromWrite                           // points into an object
	fromGlobal                          // points into what a package-level variable holds
	fromParam                           // is whatever the caller passed
	fromProduct                         // is a float product that nothing has rounded
	fromCatalog                         // points into a catalog's entry
	fromLocalZone                       // is a time in this machine's zone
)

// An origin says where the part at Path of some value may have come from.
type origin struct {
	Kind originKind
	Path flow.Path
	// Loaded is set for a value that was loaded through the pointer, and is not the pointer itself.
	Loaded bool
	// Name is that of the function or the global, the text of the product, or the
	// key of the entry's type.
	Name     string
	World    string // of a pointer to an object
	Position string // of a product

	// A parameter is param inside its function and Param in its effects. From
	// leads from it to this value.
	Param int
	From  flow.Path
	param *types.Var

	// site is the call that gave the pointer, or the product.
	site ast.Node
	// stale is a boundary that the pointer has been kept past.
	stale *flow.Call
}

// Bounds on the lists and paths that a summary holds, which keep recursive types
// and long functions cheap. What is beyond them is forgotten.
const (
	maxOrigins = 32
	maxSteps   = 4
)

// isPointer reports whether o is a pointer into an object's own storage.
func (o origin) isPointer() bool { return (o.Kind == fromRead || o.Kind == fromWrite) && !o.Loaded }

// indexStep is the step to one of several results, arguments or yielded values.
func indexStep(i int) flow.Path { return flow.Path(strconv.Itoa(i) + "/") }

// union adds to a the origins that it lacks, up to maxOrigins. It never writes to a's array.
func union(a []origin, b ...origin) []origin {
	for _, o := range b {
		if len(a) < maxOrigins && !slices.Contains(a, o) {
			a = append(slices.Clip(a), o)
		}
	}
	return a
}

// nest takes the origins of a value, and returns those of something that holds it at path.
func nest(origins []origin, path flow.Path) (nested []origin) {
	for _, o := range origins {
		if o.Path = path + o.Path; o.Path.Len() <= maxSteps {
			nested = append(nested, o)
		}
	}
	return nested
}

// project takes the origins of a value, and returns those of its part at path.
func project(origins []origin, path flow.Path) (parts []origin) {
	for _, o := range origins {
		if rest, ok := o.Path.Cut(path); ok {
			o.Path = rest
			parts = union(parts, o)
			continue
		}
		beyond, ok := path.Cut(o.Path)
		if !ok || o.Kind == fromProduct || o.Kind == fromLocalZone || beyond.Transient() && o.Kind != fromGlobal {
			continue
		}
		o.Path, o.Loaded = "", true
		if o.Kind == fromParam && (o.From+beyond).Len() <= maxSteps {
			o.From += beyond
		}
		parts = union(parts, o)
	}
	return parts
}

// ofWholeValue keeps the origins of a value itself, leaving out those of its parts.
func ofWholeValue(origins []origin) []origin {
	return filter(origins, func(o origin) bool { return o.Path == "" })
}

func filter(origins []origin, wanted func(origin) bool) []origin {
	return slices.DeleteFunc(slices.Clone(origins), func(o origin) bool { return !wanted(o) })
}

// allowedByType drops the origins that a value of type t cannot have.
func allowedByType(origins []origin, t types.Type) []origin {
	if len(origins) == 0 || t == nil {
		return origins
	}
	pointers, floats := containsType(t, isReference), containsType(t, isFloat)
	return filter(origins, func(o origin) bool {
		return o.Path != "" || pointers && o.Kind != fromProduct || floats && (o.Kind == fromProduct || o.Kind == fromParam)
	})
}

// containsType reports whether t, or a field or array element within it, matches.
func containsType(t types.Type, matches func(types.Type) bool) bool {
	switch u := flow.CoreType(t).(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if containsType(field.Type(), matches) {
				return true
			}
		}
		return false
	case *types.Array:
		return u.Len() > 0 && containsType(u.Elem(), matches)
	}
	return matches(t)
}

func isReference(t types.Type) bool {
	_, basic := flow.CoreType(t).(*types.Basic)
	return !basic
}

func isFloat(t types.Type) bool {
	basic, ok := flow.CoreType(t).(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}
