package vet

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// A boundary invalidates pointers into one world and says nothing of another, so
// both pointers and boundaries carry a world's name. The name is that of the
// expression that holds the world: a local's name, "#" and a parameter's index, or
// "@" and a global's key; then a slash and the path from there. A world that cannot
// be named is unknownWorld, which may be any.

const unknownWorld = ""

// A boundaryFinder says which boundaries a call crosses.
type boundaryFinder struct {
	code    *flow.Package
	effects *effectSolver
}

// A boundary is a call to biota's function Name, which invalidates pointers into World.
type boundary struct {
	World, Name string
	Ends        known.Ending
}

func paramWorld(i int) string { return "#" + string(indexStep(i)) }

func sameWorld(a, b string) bool { return a == b || a == unknownWorld || b == unknownWorld }

// worldOf names the world at path within e. A table stands for the world it came from.
func (bf *boundaryFinder) worldOf(e ast.Expr, path flow.Path) string {
	for range maxSteps {
		if def := bf.code.UniqueDef(e); def != nil && def.Op == token.ASSIGN {
			if base := bf.code.Access(def.Expr).Base; bf.code.Local(base) != nil || bf.code.Global(base) != nil || bf.isTable(base) {
				e = def.Expr
			}
		}
		if bf.isTable(e) {
			e = bf.code.CallAt(e).Args[0]
		}
	}
	a := bf.code.Access(e).Step(path)
	if key := symbol.NamedKey(bf.code.Info.TypeOf(e)); key == known.BiotaPath+".Table" || key == known.BiotaPath+".View" {
		return unknownWorld
	}
	if v := bf.code.Local(a.Base); v != nil {
		return v.Name() + "/" + string(a.Path)
	}
	if v := bf.code.Global(a.Base); v != nil {
		return "@" + strings.ReplaceAll(symbol.Key(v), "/", ".") + "/" + string(a.Path)
	}
	return unknownWorld
}

func (bf *boundaryFinder) isTable(e ast.Expr) bool {
	key := bf.code.CallAt(e).Key()
	return key == known.BiotaPath+".All" || key == known.BiotaPath+".AllAs"
}

// worldInCaller restates a world from the callee's effects in the caller's terms.
func (bf *boundaryFinder) worldInCaller(c *flow.Call, world string) string {
	rest, isParam := strings.CutPrefix(world, "#")
	if !isParam {
		return world
	}
	digits, path, _ := strings.Cut(rest, "/")
	if i, err := strconv.Atoi(digits); err == nil && i < len(c.Operands) {
		op := c.Operands[i]
		// A promoted method's receiver is a field of the expression as written.
		embedded, _ := op.Access.Path.Cut(bf.code.Access(op.Expr).Path)
		return bf.worldOf(op.Expr, embedded+flow.Path(path))
	}
	return unknownWorld
}

// worldForCallers restates a world inside f for its callers, and reports whether
// they can hold it at all.
func worldForCallers(f *flow.Func, world string) (string, bool) {
	if world == unknownWorld || world[0] == '@' {
		return world, true
	}
	name, path, _ := strings.Cut(world, "/")
	for i, v := range f.Params {
		if v.Name() == name && flow.Path(path).Len() <= maxSteps {
			return paramWorld(i) + path, true
		}
	}
	// A literal shares its outer function's names.
	if f.Outer != nil {
		return world, true
	}
	return unknownWorld, false
}

// crossedAt lists the boundaries that n crosses, if it is a call that runs at once.
func (bf *boundaryFinder) crossedAt(n ast.Node) []boundary {
	if expr, ok := n.(*ast.CallExpr); ok && !bf.code.IsGoOrDefer(bf.code.CallAt(expr)) {
		return bf.crossedBy(bf.code.CallAt(expr))
	}
	return nil
}

func (bf *boundaryFinder) crossedBy(c *flow.Call) (found []boundary) {
	for _, b := range bf.effects.ofCall(c).Boundaries {
		found = append(found, boundary{bf.worldInCaller(c, b.World), b.Name, b.Ends})
	}
	return found
}

// crossedForCallers lists the boundaries that n crosses, in the terms of f's callers.
func (bf *boundaryFinder) crossedForCallers(f *flow.Func, n ast.Node) (found []boundary) {
	if expr, ok := n.(*ast.CallExpr); ok {
		for _, b := range bf.crossedBy(bf.code.CallAt(expr)) {
			if world, ok := worldForCallers(f, b.World); ok {
				found = append(found, boundary{world, b.Name, b.Ends})
			}
		}
	}
	return found
}

// nameAt returns the name of a boundary of world that n crosses, or "".
func (bf *boundaryFinder) nameAt(n ast.Node, world string) string {
	crossed := bf.crossedAt(n)
	if i := slices.IndexFunc(crossed, func(b boundary) bool { return sameWorld(b.World, world) }); i >= 0 {
		return crossed[i].Name
	}
	return ""
}

// describe names, for a message, a boundary that a call is or crosses.
func (*boundaryFinder) describe(at *flow.Call, name string) string {
	if at.Func != nil && at.Func.Name() == name {
		return name
	}
	return "the " + name + " in " + exprText(at.Fun)
}

// markStale marks the pointers among origins that one of the calls makes stale.
func (bf *boundaryFinder) markStale(origins []origin, calls []*flow.Event) []origin {
	if len(calls) == 0 {
		return origins
	}
	origins = slices.Clone(origins)
	for i, o := range origins {
		for _, e := range calls {
			if o.isPointer() && o.stale == nil && bf.nameAt(e.Node, o.World) != "" {
				origins[i].stale = bf.code.CallAt(e.Node)
			}
		}
	}
	return origins
}
