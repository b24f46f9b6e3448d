package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

// A role is what one of biota's generic functions or types does with its type argument.
type role uint8

const (
	needsStored role = iota + 1 // an object or a singleton
	needsObject
	needsSingleton
	needsInterface
	registersObject
	registersSingleton
	registersValue
)

var roles = map[string]role{
	"All": needsStored, "Cast": needsStored, "Ref": needsStored, "Own": needsStored, "Table": needsStored,
	"Create": needsObject, "CreateOwned": needsObject, "Spawn": needsObject,
	"Singleton": needsSingleton,
	"AllAs":     needsInterface, "As": needsInterface, "Any": needsInterface, "AnyOwn": needsInterface, "View": needsInterface,
	"Register": registersObject, "RegisterSingleton": registersSingleton, "RegisterValue": registersValue,
}

// counterparts pairs what takes an object type with what takes an interface.
var counterparts = map[string]string{
	"All": "AllAs", "Cast": "As", "Ref": "Any", "Own": "AnyOwn", "Table": "View",
	"AllAs": "All", "As": "Cast", "Any": "Ref", "AnyOwn": "Own", "View": "Table",
}

func (r role) registers() bool { return r >= registersObject }

// A typeParamUse says that a generic function hands its Index'th type parameter to biota's API.
type typeParamUse struct {
	Index int
	API   string
}

// A typeArg is a type that ends up as the argument of biota's API.
type typeArg struct {
	t   types.Type
	api string
}

// typeArgs lists those that id passes, itself or through a generic function.
func (p *program) typeArgs(id *ast.Ident) (found []typeArg) {
	args := p.Info.Instances[id].TypeArgs
	obj := p.Info.Uses[id]
	if args.Len() == 0 || obj == nil {
		return nil
	}
	if pathOf(obj) == biotaPath && roles[obj.Name()] != 0 {
		return []typeArg{{args.At(0), obj.Name()}}
	}
	if fn, ok := obj.(*types.Func); ok {
		for _, use := range p.effectsOfKey(pathOf(fn), funcKey(fn)).Types {
			found = append(found, typeArg{args.At(use.Index), use.API})
		}
	}
	return found
}

func (p *program) typeParamUses(f *flow.Func) (uses []typeParamUse) {
	if f.Sig.TypeParams().Len() == 0 {
		return nil
	}
	for n := range ast.Preorder(f.Body) {
		if id, ok := n.(*ast.Ident); ok {
			for _, arg := range p.typeArgs(id) {
				if param, ok := types.Unalias(arg.t).(*types.TypeParam); ok {
					uses = add(uses, typeParamUse{param.Index(), arg.api})
				}
			}
		}
	}
	return uses
}

func checkTypeArgs(c *check) {
	if !c.self.UsesBiota {
		return
	}
	for n := range c.syntax {
		if id, ok := n.(*ast.Ident); ok {
			for _, arg := range c.typeArgs(id) {
				if problem := c.misfit(arg); problem != "" {
					c.report(c.withQualifier(id), problem)
				}
			}
		}
	}
	c.checkRegistrations()
}

// misfit says why no schema could make arg right, or returns "".
func (p *program) misfit(arg typeArg) string {
	if _, generic := types.Unalias(arg.t).(*types.TypeParam); generic {
		return ""
	}
	r, name, other := roles[arg.api], p.typeName(arg.t), counterparts[arg.api]
	ptr, isPointer := arg.t.Underlying().(*types.Pointer)
	switch isInterface := types.IsInterface(arg.t); {
	case r == needsInterface && isInterface:
	case r == needsInterface:
		return fmt.Sprintf("%s needs an interface, and %s is not one: use %s[%s]", arg.api, name, other, strings.TrimPrefix(name, "*"))
	case isPointer && (arg.api == "Create" || arg.api == "CreateOwned"):
		return fmt.Sprintf("%s is given a pointer, %s, but the world stores values: pass the %s itself, without &", arg.api, name, p.typeName(ptr.Elem()))
	case isPointer:
		return fmt.Sprintf("%s[%s] names a pointer, but the world stores values: write %s[%s]", arg.api, name, arg.api, p.typeName(ptr.Elem()))
	case isInterface && other != "":
		return fmt.Sprintf("%s needs an object type, and %s is an interface: use %s[%s]", arg.api, name, other, name)
	case isInterface:
		return fmt.Sprintf("%s needs a concrete type, and %s is an interface: give it the type that implements %s", arg.api, name, name)
	}
	return ""
}
