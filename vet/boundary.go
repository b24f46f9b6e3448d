package vet

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

// A world is named by the expression that holds it, since a boundary on one says
// nothing of another: a local's name, "#" and a parameter's index, or "@" and a
// global's key, then a slash and the path from there.
const unknownWorld = ""

// A boundary is a call that ends the life of pointers into World.
type boundary struct{ World, Name string }

func paramWorld(i int) string { return "#" + string(index(i)) }

func sameWorld(a, b string) bool { return a == b || a == unknownWorld || b == unknownWorld }

// worldOf names the world at path within e. A table stands for the world it came from.
func (p *program) worldOf(e ast.Expr, path flow.Path) string {
	for range maxSteps {
		if def := p.Sole(e); def != nil && def.Op == token.ASSIGN {
			if base := p.Access(def.Expr).Base; p.Local(base) != nil || p.Global(base) != nil || p.isTable(base) {
				e = def.Expr
			}
		}
		if p.isTable(e) {
			e = p.callAt(e).Args[0]
		}
	}
	a := p.Access(e).Step(path)
	if key := namedKey(p.Info.TypeOf(e)); key == biotaPath+".Table" || key == biotaPath+".View" {
		return unknownWorld
	}
	if v := p.Local(a.Base); v != nil {
		return v.Name() + "/" + string(a.Path)
	}
	if v := p.Global(a.Base); v != nil {
		return "@" + strings.ReplaceAll(objectKey(v), "/", ".") + "/" + string(a.Path)
	}
	return unknownWorld
}

func (p *program) isTable(e ast.Expr) bool {
	key := p.callAt(e).key()
	return key == biotaPath+".All" || key == biotaPath+".AllAs"
}

// worldAt restates a world from the callee's effects in the caller's terms.
func (p *program) worldAt(c *call, world string) string {
	rest, isParam := strings.CutPrefix(world, "#")
	if !isParam {
		return world
	}
	digits, path, _ := strings.Cut(rest, "/")
	if i, err := strconv.Atoi(digits); err == nil && i < len(c.operands) {
		op := c.operands[i]
		// A promoted method's receiver is a field of the expression as written.
		embedded, _ := op.access.Path.Cut(p.Access(op.expr).Path)
		return p.worldOf(op.expr, embedded+flow.Path(path))
	}
	return unknownWorld
}

// exportedWorld restates a world inside f for its callers, and reports whether
// they can hold it at all.
func exportedWorld(f *flow.Func, world string) (string, bool) {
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

// crossings lists the boundaries that n crosses at once, if it is a call.
func (p *program) crossings(n ast.Node) []boundary {
	if expr, ok := n.(*ast.CallExpr); ok && !p.postponed(p.callAt(expr)) {
		return p.crossed(p.callAt(expr))
	}
	return nil
}

func (p *program) crossed(c *call) (found []boundary) {
	for _, b := range p.effectsOf(c).Crosses {
		found = append(found, boundary{p.worldAt(c, b.World), b.Name})
	}
	return found
}

func (p *program) exportedCrossings(f *flow.Func, n ast.Node) (found []boundary) {
	if expr, ok := n.(*ast.CallExpr); ok {
		for _, b := range p.crossed(p.callAt(expr)) {
			if world, ok := exportedWorld(f, b.World); ok {
				found = append(found, boundary{world, b.Name})
			}
		}
	}
	return found
}

// crossing returns the name of a boundary of world that n crosses, or "".
func (p *program) crossing(n ast.Node, world string) string {
	crossed := p.crossings(n)
	if i := slices.IndexFunc(crossed, func(b boundary) bool { return sameWorld(b.World, world) }); i >= 0 {
		return crossed[i].Name
	}
	return ""
}

// aged marks the pointers among origins that one of the calls makes stale.
func (p *program) aged(origins []origin, calls []*flow.Event) []origin {
	if len(calls) == 0 {
		return origins
	}
	origins = slices.Clone(origins)
	for i, o := range origins {
		for _, e := range calls {
			if o.isPointer() && o.stale == nil && p.crossing(e.Node, o.World) != "" {
				origins[i].stale = p.callAt(e.Node)
			}
		}
	}
	return origins
}
