package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A typeParamUse says that a generic function passes its Index'th type parameter to biota's API.
type typeParamUse struct {
	Index int
	API   string
}

// A typeArg is a type that ends up as the argument of biota's API.
type typeArg struct {
	t   types.Type
	api string
}

// typeArgsAt lists the types that id passes to biota's API, itself or through a generic function.
func typeArgsAt(code *flow.Package, es *effectSolver, id *ast.Ident) (found []typeArg) {
	args := code.Info.Instances[id].TypeArgs
	obj := code.Info.Uses[id]
	if args.Len() == 0 || obj == nil {
		return nil
	}
	if known.TakesTypeArg(obj) {
		return []typeArg{{args.At(0), obj.Name()}}
	}
	if fn, ok := obj.(*types.Func); ok {
		for _, use := range es.ofKey(symbol.PkgPath(fn), symbol.FuncKey(fn)).TypeParams {
			found = append(found, typeArg{args.At(use.Index), use.API})
		}
	}
	return found
}

// typeParamUses lists the type parameters of f that it passes to biota's API.
func typeParamUses(code *flow.Package, es *effectSolver, f *flow.Func) (uses []typeParamUse) {
	if f.Sig.TypeParams().Len() == 0 {
		return nil
	}
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok {
			for _, arg := range typeArgsAt(code, es, id) {
				// From Go 1.27 on, a method may have type parameters beside its receiver's.
				if param, ok := types.Unalias(arg.t).(*types.TypeParam); ok && slices.Contains(slices.Collect(f.Sig.TypeParams().TypeParams()), param) {
					uses = appendUnique(uses, typeParamUse{param.Index(), arg.api})
				}
			}
		}
	}
	return uses
}

// typeArgProblem says why no schema could make arg right, or returns "".
func typeArgProblem(names *namer, arg typeArg) string {
	if _, generic := types.Unalias(arg.t).(*types.TypeParam); generic {
		return ""
	}
	r, name, other := known.Generic(arg.api).TypeArg, names.typeName(arg.t), known.Generic(arg.api).Counterpart
	ptr, isPointer := arg.t.Underlying().(*types.Pointer)
	switch isInterface := types.IsInterface(arg.t); {
	case r == known.NeedsInterface && isInterface:
	case r == known.NeedsInterface:
		return fmt.Sprintf("%s needs an interface, and %s is not one: use %s[%s]", arg.api, name, other, strings.TrimPrefix(name, "*"))
	case isPointer && (arg.api == "Create" || arg.api == "CreateOwned"):
		return fmt.Sprintf("%s is given a pointer, %s, but the world stores values: pass the %s itself, without &", arg.api, name, names.typeName(ptr.Elem()))
	case isPointer:
		return fmt.Sprintf("%s[%s] names a pointer, but the world stores values: write %s[%s]", arg.api, name, arg.api, names.typeName(ptr.Elem()))
	case isInterface && other != "":
		return fmt.Sprintf("%s needs an object type, and %s is an interface: use %s[%s]", arg.api, name, other, name)
	case isInterface:
		return fmt.Sprintf("%s needs a concrete type, and %s is an interface: give it the type that implements %s", arg.api, name, name)
	}
	return ""
}
