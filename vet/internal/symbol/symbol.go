// Package symbol gives functions, variables and types keys: strings that are the
// same in every package. Analysis facts need them, because a types.Object does not
// survive the trip from one go vet process to the next.
package symbol

import (
	"fmt"
	"go/types"
	"strings"
)

// PkgPath returns the import path of obj's package, or "" for a builtin.
func PkgPath(obj types.Object) string {
	if obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

// Key is "path.Name".
func Key(obj types.Object) string { return PkgPath(obj) + "." + obj.Name() }

// FuncKey is "path.Func" or "path.Type.Method".
func FuncKey(fn *types.Func) string { return PkgPath(fn) + "." + LocalName(fn) }

// LocalName is "Func" or "Type.Method".
func LocalName(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if t := Named(recv.Type()); t != nil {
			return t.Obj().Name() + "." + fn.Name()
		}
	}
	return fn.Name()
}

// Qualified puts the package's name before name, for a message.
func Qualified(obj types.Object, name string) string {
	if obj.Pkg() == nil {
		return name
	}
	return obj.Pkg().Name() + "." + name
}

// Named returns the named type that t is or points at, or nil.
func Named(t types.Type) *types.Named {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// NamedKey is the key of Named(t), without type arguments, or "".
func NamedKey(t types.Type) string {
	if named := Named(t); named != nil {
		return Key(named.Obj())
	}
	return ""
}

// TypeParam stands in a key for a type parameter.
const TypeParam = "?"

// TypeKey spells t without aliases or parameter names.
func TypeKey(t types.Type) string {
	var parts []string
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return TypeParam
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		if t.TypeArgs().Len() == 0 {
			return Key(t.Obj())
		}
		for arg := range t.TypeArgs().Types() {
			parts = append(parts, TypeKey(arg))
		}
		return Key(t.Obj()) + "[" + strings.Join(parts, ",") + "]"
	case *types.Signature:
		return "func" + TypeKey(t.Params()) + TypeKey(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, TypeKey(v.Type()))
		}
		return "(" + strings.Join(parts, ",") + ")"
	case *types.Interface:
		for m := range t.Methods() {
			parts = append(parts, m.Name())
		}
		return "interface{" + strings.Join(parts, ";") + "}"
	case *types.Map:
		return "map[" + TypeKey(t.Key()) + "]" + TypeKey(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), TypeKey(t.Elem()))
	case *types.Slice:
		return "[]" + TypeKey(t.Elem())
	case *types.Pointer:
		return "*" + TypeKey(t.Elem())
	}
	return types.TypeString(t, nil)
}
