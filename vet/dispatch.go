package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

// An impl is a type that may sit in an interface: one that is exported, used as
// a type argument, or converted to an interface somewhere.
type impl struct {
	Methods []target
	// Shown lists the methods of the interfaces that the package converts it to.
	Shown []string
	site  ast.Node
}

// A target is a method that a call through an interface may reach.
type target struct {
	ID, Pkg, Key string
	// site is what made its type an impl.
	site ast.Node
}

func isAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// methodID is the name and a hash of the signature, or only the name if the
// signature depends on a type parameter.
func methodID(m *types.Func) string {
	sig := typeKey(m.Signature())
	if strings.Contains(sig, anyType) {
		return m.Name() + ":"
	}
	h := fnv.New32a()
	h.Write([]byte(sig))
	return fmt.Sprintf("%s:%x", m.Name(), h.Sum32())
}

func sameMethod(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

const dispatchPrefix = "? "

// dispatchKey names the call of an interface's method. Its words are the module
// that makes the call, the interface's package, the method, and all its methods.
func (p *program) dispatchKey(method ast.Expr) string {
	sel, _ := method.(*ast.SelectorExpr)
	s := p.Info.Selections[sel]
	if s == nil {
		return ""
	}
	m := s.Obj().(*types.Func)
	t := s.Recv()
	if !types.IsInterface(t) {
		t = m.Signature().Recv().Type()
	}
	home := pathOf(m)
	if named := namedOf(t); named != nil {
		home = pathOf(named.Obj())
	}
	words := []string{p.self.Module, home, methodID(m)}
	for each := range t.Underlying().(*types.Interface).Methods() {
		words = append(words, methodID(each))
	}
	return dispatchPrefix + strings.Join(words, " ")
}

// implementations lists the methods that a dispatch key may call. To keep an
// interface as common as io.Writer from reaching half the program, one from the
// standard library reaches only what the calling module converts to it.
func (p *program) implementations(key string) []target {
	found, done := p.methods[key]
	if done || key == "" {
		return found
	}
	words := strings.Split(strings.TrimPrefix(key, dispatchPrefix), " ")
	caller, home, method, needed := words[0], p.summaryOf(words[1]), words[2], words[3:]
	for _, s := range p.all {
		if s.Module != caller && (home == nil || s.Module != home.Module && !s.UsesBiota) {
			continue
		}
		for _, im := range s.Impls {
			if home == nil && !slices.Contains(im.Shown, method) ||
				slices.ContainsFunc(needed, func(id string) bool { return im.find(id) < 0 }) {
				continue
			}
			to := im.Methods[im.find(method)]
			to.site = im.site
			found = append(found, to)
		}
	}
	p.methods[key] = found
	return found
}

func (im impl) find(id string) int {
	return slices.IndexFunc(im.Methods, func(m target) bool { return sameMethod(m.ID, id) })
}

func (p *program) findImpls() {
	seen := map[string]int{}
	note := func(t, as types.Type, site ast.Node) {
		named := namedOf(t)
		if named == nil || types.IsInterface(named) || p.summaryOf(pathOf(named.Obj())) == nil {
			return
		}
		i, ok := seen[typeKey(named)]
		if !ok {
			i, seen[typeKey(named)] = len(p.self.Impls), len(p.self.Impls)
			p.self.Impls = append(p.self.Impls, impl{Methods: methodsOf(named), site: site})
		}
		if as != nil {
			for m := range as.Underlying().(*types.Interface).Methods() {
				p.self.Impls[i].Shown = add(p.self.Impls[i].Shown, methodID(m))
			}
		}
	}
	for n := range p.syntax {
		if spec, ok := n.(*ast.TypeSpec); ok && spec.Name.IsExported() {
			note(p.Info.TypeOf(spec.Name), nil, spec)
		}
		if id, ok := n.(*ast.Ident); ok {
			for arg := range p.Info.Instances[id].TypeArgs.Types() {
				note(arg, nil, id)
			}
		}
		for _, m := range p.moves(n) {
			if m.to != nil && types.IsInterface(m.to) {
				note(m.from, m.to, m.value)
			}
		}
	}
}

func methodsOf(t types.Type) (methods []target) {
	for s := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m := s.Obj().(*types.Func)
		methods = append(methods, target{ID: methodID(m), Pkg: pathOf(m), Key: funcKey(m.Origin())})
	}
	return methods
}

// A move puts a value somewhere that has a type of its own.
type move struct {
	value    ast.Expr
	from, to types.Type
}

// moves lists the moves that n makes: where Go converts to an interface unasked.
func (p *program) moves(n ast.Node) (found []move) {
	each := func(values []ast.Expr, to func(i int) types.Type) {
		for i, e := range values {
			if several, ok := p.Info.TypeOf(e).(*types.Tuple); ok {
				for j := range several.Len() {
					found = append(found, move{e, several.At(j).Type(), to(j)})
				}
			} else {
				found = append(found, move{e, p.Info.TypeOf(elementValue(e)), to(i)})
			}
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		each(n.Rhs, func(i int) types.Type { return p.Info.TypeOf(n.Lhs[i]) })
	case *ast.ValueSpec:
		each(n.Values, func(i int) types.Type { return p.Info.TypeOf(n.Names[i]) })
	case *ast.ReturnStmt:
		each(n.Results, func(i int) types.Type { return p.Enclosing(n).Sig.Results().At(i).Type() })
	case *ast.SendStmt:
		each([]ast.Expr{n.Value}, func(int) types.Type { return elemOf(p.Info.TypeOf(n.Chan)) })
	case *ast.CompositeLit:
		each(n.Elts, func(i int) types.Type {
			if s, field := p.literalField(n, i); s != nil {
				return s.Field(field).Type()
			}
			return elemOf(p.Info.TypeOf(n))
		})
	case *ast.CallExpr:
		each(n.Args, func(i int) types.Type { return p.paramType(n, i) })
	}
	return found
}

// paramType returns the type that the i'th argument of a call or conversion takes on.
func (p *program) paramType(c *ast.CallExpr, i int) types.Type {
	fun := p.Info.Types[c.Fun]
	sig, ok := flow.Core(fun.Type).(*types.Signature)
	if !ok || fun.IsType() || sig.Params().Len() == 0 {
		return fun.Type
	}
	last := sig.Params().Len() - 1
	t := sig.Params().At(min(i, last)).Type()
	if sig.Variadic() && i >= last && !c.Ellipsis.IsValid() {
		return elemOf(t)
	}
	return t
}

// elemOf returns what a pointer or container holds, or nil.
func elemOf(t types.Type) types.Type {
	if container, ok := flow.Core(t).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}
