package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// A call through an interface has no single callee. Each package records its types
// that an interface may hold, with their method sets, and a call may reach the
// method of any such type that has all of the interface's methods. This is class
// hierarchy analysis. It works on method IDs, not types, so that it also finds
// implementers in packages that the caller does not import.

// A dispatcher resolves calls through interfaces.
type dispatcher struct {
	code      *flow.Package
	summaries *summarySet
	cache     map[string][]method // by dispatch key; filled only after recordImplementers
}

func newDispatcher(code *flow.Package, summaries *summarySet) *dispatcher {
	return &dispatcher{code, summaries, map[string][]method{}}
}

// An implementer is a type that an interface may hold: one that is exported, used
// as a type argument, or converted to an interface somewhere.
type implementer struct {
	Methods []method
	// InterfaceMethods has the IDs of the methods of the interfaces that the package converts it to.
	InterfaceMethods []string
	// site is the declaration, type argument or conversion.
	site ast.Node
}

// A method is a concrete method that a call through an interface may reach.
type method struct {
	ID, Pkg, Key string
	site         ast.Node // that of its implementer
}

// isAbstract reports whether fn is a method of an interface.
func isAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// methodID is the name and a hash of the signature, or only the name if the
// signature depends on a type parameter.
func methodID(m *types.Func) string {
	sig := symbol.TypeKey(m.Signature())
	if strings.Contains(sig, symbol.TypeParam) {
		return m.Name() + ":"
	}
	h := fnv.New32a()
	h.Write([]byte(sig))
	return fmt.Sprintf("%s:%x", m.Name(), h.Sum32())
}

// sameMethod compares two method IDs. One that is only a name matches any signature.
func sameMethod(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// dispatchPrefix starts each dispatch key, and no other key in the call graph.
const dispatchPrefix = "? "

// key returns the dispatch key of a call to an interface's method. Its words are the
// calling module, the interface's package, the method, and all the interface's methods.
func (d *dispatcher) key(callee ast.Expr) string {
	sel, _ := callee.(*ast.SelectorExpr)
	s := d.code.Info.Selections[sel]
	if s == nil {
		return ""
	}
	m := s.Obj().(*types.Func)
	t := s.Recv()
	if !types.IsInterface(t) {
		t = m.Signature().Recv().Type()
	}
	declaredIn := symbol.PkgPath(m)
	if named := symbol.Named(t); named != nil {
		declaredIn = symbol.PkgPath(named.Obj())
	}
	words := []string{d.summaries.own.Module, declaredIn, methodID(m)}
	for each := range t.Underlying().(*types.Interface).Methods() {
		words = append(words, methodID(each))
	}
	return dispatchPrefix + strings.Join(words, " ")
}

// targets lists the methods that a dispatch key may call. To keep an interface as
// common as io.Writer from reaching half the program, one from the standard library
// reaches only what the calling module converts to it.
func (d *dispatcher) targets(key string) []method {
	found, done := d.cache[key]
	if done || key == "" {
		return found
	}
	words := strings.Split(strings.TrimPrefix(key, dispatchPrefix), " ")
	caller, declaredIn, called, needed := words[0], d.summaries.of(words[1]), words[2], words[3:]
	for _, s := range d.summaries.all {
		if s.Module != caller && (declaredIn == nil || s.Module != declaredIn.Module && !s.UsesBiota) {
			continue
		}
		for _, im := range s.Implementers {
			if declaredIn == nil && !slices.Contains(im.InterfaceMethods, called) ||
				slices.ContainsFunc(needed, func(id string) bool { return im.find(id) < 0 }) {
				continue
			}
			to := im.Methods[im.find(called)]
			to.site = im.site
			found = append(found, to)
		}
	}
	d.cache[key] = found
	return found
}

// find returns the index of the method with this ID, or -1.
func (im implementer) find(id string) int {
	return slices.IndexFunc(im.Methods, func(m method) bool { return sameMethod(m.ID, id) })
}

// recordImplementers adds the package's implementers to its summary.
func (d *dispatcher) recordImplementers() {
	own, seen := d.summaries.own, map[string]int{}
	record := func(t, as types.Type, site ast.Node) {
		named := symbol.Named(t)
		if named == nil || types.IsInterface(named) || d.summaries.of(symbol.PkgPath(named.Obj())) == nil {
			return
		}
		i, ok := seen[symbol.TypeKey(named)]
		if !ok {
			i, seen[symbol.TypeKey(named)] = len(own.Implementers), len(own.Implementers)
			own.Implementers = append(own.Implementers, implementer{Methods: methodsOf(named), site: site})
		}
		if as != nil {
			for m := range as.Underlying().(*types.Interface).Methods() {
				own.Implementers[i].InterfaceMethods = appendUnique(own.Implementers[i].InterfaceMethods, methodID(m))
			}
		}
	}
	for n := range d.code.Nodes {
		if spec, ok := n.(*ast.TypeSpec); ok && spec.Name.IsExported() {
			record(d.code.Info.TypeOf(spec.Name), nil, spec)
		}
		if id, ok := n.(*ast.Ident); ok {
			for arg := range d.code.Info.Instances[id].TypeArgs.Types() {
				record(arg, nil, id)
			}
		}
		for _, a := range flow.Assignments(d.code, n) {
			if a.To != nil && types.IsInterface(a.To) {
				record(a.From, a.To, a.Value)
			}
		}
	}
}

func methodsOf(t types.Type) (methods []method) {
	for s := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m := s.Obj().(*types.Func)
		methods = append(methods, method{ID: methodID(m), Pkg: symbol.PkgPath(m), Key: symbol.FuncKey(m.Origin())})
	}
	return methods
}
