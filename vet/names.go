package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

// A key names a function, variable or type the same way in every package.

func pathOf(obj types.Object) string {
	if obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

func objectKey(obj types.Object) string { return pathOf(obj) + "." + obj.Name() }

// funcKey is "path.Func" or "path.Type.Method".
func funcKey(fn *types.Func) string { return pathOf(fn) + "." + localName(fn) }

// localName is "Func" or "Type.Method".
func localName(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if t := namedOf(recv.Type()); t != nil {
			return t.Obj().Name() + "." + fn.Name()
		}
	}
	return fn.Name()
}

// qualified puts the package's name before name, for a message.
func qualified(obj types.Object, name string) string {
	if obj.Pkg() == nil {
		return name
	}
	return obj.Pkg().Name() + "." + name
}

func (p *program) keyOf(f *flow.Func) string {
	if f.Obj == nil || f.Obj.Name() == "init" || f.Obj.Name() == "_" {
		return p.self.Path + "@" + p.where(f.Node)
	}
	return funcKey(f.Obj)
}

func (p *program) nameOf(f *flow.Func) string {
	switch {
	case f.Obj != nil:
		return qualified(f.Obj, localName(f.Obj))
	case f.Outer != nil:
		return strings.TrimSuffix(p.nameOf(f.Outer), ".func") + ".func"
	}
	return p.pkg.Name() + ".func"
}

// namedOf returns the named type that t is or points at, or nil.
func namedOf(t types.Type) *types.Named {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// namedKey is the key of namedOf(t), without type arguments, or "".
func namedKey(t types.Type) string {
	if named := namedOf(t); named != nil {
		return objectKey(named.Obj())
	}
	return ""
}

// anyType stands in a key for a type parameter.
const anyType = "?"

// typeKey spells t without aliases or parameter names.
func typeKey(t types.Type) string {
	var parts []string
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return anyType
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		if t.TypeArgs().Len() == 0 {
			return objectKey(t.Obj())
		}
		for arg := range t.TypeArgs().Types() {
			parts = append(parts, typeKey(arg))
		}
		return objectKey(t.Obj()) + "[" + strings.Join(parts, ",") + "]"
	case *types.Signature:
		return "func" + typeKey(t.Params()) + typeKey(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, typeKey(v.Type()))
		}
		return "(" + strings.Join(parts, ",") + ")"
	case *types.Interface:
		for m := range t.Methods() {
			parts = append(parts, m.Name())
		}
		return "interface{" + strings.Join(parts, ";") + "}"
	case *types.Map:
		return "map[" + typeKey(t.Key()) + "]" + typeKey(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), typeKey(t.Elem()))
	case *types.Slice:
		return "[]" + typeKey(t.Elem())
	case *types.Pointer:
		return "*" + typeKey(t.Elem())
	}
	return types.TypeString(t, nil)
}

// typeName spells t as this package would.
func (p *program) typeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.pkg {
			return ""
		}
		return pkg.Name()
	})
}

// text quotes e for a message, cut short if it is long.
func text(e ast.Expr) string {
	const most = 60
	if s := []rune(types.ExprString(e)); len(s) > most {
		return string(s[:most]) + "…"
	}
	return types.ExprString(e)
}
