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
	fromRead    originKind = iota + 1 // points into an object, for reading only
	fromWrite                         // points into an object
	fromGlobal                        // points into what a package-level variable holds
	fromParam                         // is whatever the caller passed
	fromProduct                       // is a float product that nothing has rounded
)

// An origin says where the part at Path of some value may have come from.
type origin struct {
	Kind originKind
	Path flow.Path
	// Inner is set for a value that was loaded through the first pointer.
	Inner bool
	// Name is the lookup's, the global's, or the text of the product.
	Name  string
	World string
	Where string

	// A parameter is param inside its function and Param in its effects. From
	// leads from it to this value.
	Param int
	From  flow.Path
	param *types.Var

	// site is the lookup or the product.
	site ast.Node
	// stale is a boundary that the pointer has been kept past.
	stale *call
}

// Bounds on the lists and paths that a summary holds, which keep recursive types
// and long functions cheap. What is beyond them is forgotten.
const (
	maxOrigins = 32
	maxSteps   = 4
)

// isPointer reports whether o is a pointer into an object's own storage.
func (o origin) isPointer() bool { return (o.Kind == fromRead || o.Kind == fromWrite) && !o.Inner }

// index is the step to one of several results, arguments or yielded values.
func index(i int) flow.Path { return flow.Path(strconv.Itoa(i) + "/") }

func union(a []origin, b ...origin) []origin {
	for _, o := range b {
		if len(a) < maxOrigins && !slices.Contains(a, o) {
			a = append(slices.Clip(a), o)
		}
	}
	return a
}

// wrap returns the origins of something that holds, at path, a value with these.
func wrap(origins []origin, path flow.Path) (wrapped []origin) {
	for _, o := range origins {
		if o.Path = path + o.Path; o.Path.Len() <= maxSteps {
			wrapped = append(wrapped, o)
		}
	}
	return wrapped
}

// unwrap returns the origins of the part at path of a value with these.
func unwrap(origins []origin, path flow.Path) (parts []origin) {
	for _, o := range origins {
		if rest, ok := o.Path.Cut(path); ok {
			o.Path = rest
			parts = union(parts, o)
			continue
		}
		beyond, ok := path.Cut(o.Path)
		if !ok || o.Kind == fromProduct || beyond.Transient() && o.Kind != fromGlobal {
			continue
		}
		o.Path, o.Inner = "", true
		if o.Kind == fromParam && (o.From+beyond).Len() <= maxSteps {
			o.From += beyond
		}
		parts = union(parts, o)
	}
	return parts
}

// whole keeps the origins of a value itself, leaving out those of its parts.
func whole(origins []origin) []origin {
	return keep(origins, func(o origin) bool { return o.Path == "" })
}

func keep(origins []origin, wanted func(origin) bool) []origin {
	return slices.DeleteFunc(slices.Clone(origins), func(o origin) bool { return !wanted(o) })
}

// fitting drops the origins that a value of type t cannot have.
func fitting(origins []origin, t types.Type) []origin {
	if len(origins) == 0 || t == nil {
		return origins
	}
	pointers, floats := holds(t, isReference), holds(t, isFloat)
	return keep(origins, func(o origin) bool {
		return o.Path != "" || pointers && o.Kind != fromProduct || floats && (o.Kind == fromProduct || o.Kind == fromParam)
	})
}

// holds reports whether t, or a field or array element within it, is such a type.
func holds(t types.Type, such func(types.Type) bool) bool {
	switch u := flow.Core(t).(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if holds(field.Type(), such) {
				return true
			}
		}
		return false
	case *types.Array:
		return u.Len() > 0 && holds(u.Elem(), such)
	}
	return such(t)
}

func isReference(t types.Type) bool {
	_, basic := flow.Core(t).(*types.Basic)
	return !basic
}

func isFloat(t types.Type) bool {
	basic, ok := flow.Core(t).(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}
