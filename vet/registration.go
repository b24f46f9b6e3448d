package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

// A typeUse is a place that registers a type, or needs it registered.
type typeUse struct {
	Type, Name, API, Where string
	site                   ast.Node
}

// noteTypes records what n registers, and returns what it needs registered.
func (p *program) noteTypes(n ast.Node) (needs []typeUse) {
	id, ok := n.(*ast.Ident)
	if !ok {
		return nil
	}
	obj := p.Info.Uses[id]
	if _, isFunc := obj.(*types.Func); !isFunc {
		return nil
	}
	p.self.MakesSchema = p.self.MakesSchema || objectKey(obj) == biotaPath+".NewSchema"
	use := func(arg typeArg) typeUse {
		site := p.withQualifier(id)
		return typeUse{typeKey(arg.t), p.typeName(arg.t), arg.api, p.where(site), site}
	}
	for _, arg := range p.typeArgs(id) {
		switch r := roles[arg.api]; {
		case r.registers() && !p.callersSupply(id, arg.t):
			p.self.Registered = append(p.self.Registered, use(arg))
			for _, target := range handlesIn(arg.t, map[types.Type]bool{}) {
				if p.needsRegistering(target) {
					needs = append(needs, use(target))
				}
			}
		case !r.registers() && p.needsRegistering(arg) && !p.silenced(id, typeargName):
			needs = append(needs, use(arg))
		}
	}
	return needs
}

func (p *program) needsRegistering(arg typeArg) bool {
	return roles[arg.api] != needsInterface && p.misfit(arg) == "" && !strings.Contains(typeKey(arg.t), anyType)
}

// callersSupply reports whether t is a type parameter of the function round id,
// which is then accounted for where that function is used.
func (p *program) callersSupply(id *ast.Ident, t types.Type) bool {
	param, _ := types.Unalias(t).(*types.TypeParam)
	for f := p.Enclosing(id); f != nil; f = f.Outer {
		if slices.Contains(slices.Collect(f.Sig.TypeParams().TypeParams()), param) {
			return true
		}
	}
	return false
}

// handlesIn lists the types that the handles within t point at.
func handlesIn(t types.Type, seen map[types.Type]bool) (found []typeArg) {
	if t == nil || seen[t] {
		return nil
	}
	seen[t] = true
	if named := namedOf(t); named != nil && pathOf(named.Obj()) == biotaPath {
		if name := named.Obj().Name(); name == "Ref" || name == "Own" {
			return []typeArg{{named.TypeArgs().At(0), name}}
		}
		return nil
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if !flow.Field(u, i).Transient() {
				found = append(found, handlesIn(u.Field(i).Type(), seen)...)
			}
		}
	case *types.Map:
		found = handlesIn(u.Key(), seen)
	}
	return append(found, handlesIn(elemOf(t), seen)...)
}

// checkRegistrations reports the types that this package's code needs and nothing
// registers. It waits for a package that can see the whole schema.
func (c *check) checkRegistrations() {
	withLedger[reportedTypes](c, func(first func(string) bool) {
		if !c.seesSchema() {
			return
		}
		var roots []string
		for _, n := range c.self.Nodes {
			roots = append(roots, n.Key)
		}
		for _, s := range c.all {
			roots = append(roots, s.Roots...)
		}
		for _, v := range c.reach(roots, func(edge) bool { return true }) {
			for _, use := range v.Uses {
				problem := c.unregistered(use)
				switch {
				case problem == "" || !first(v.in.Module+" "+use.Where+" "+use.Type):
				case c.Holds(use.site):
					c.report(use.site, problem)
				default:
					c.report(c.anchor(v), "this leads to "+c.located(v.in, use.Where)+", where "+problem)
				}
			}
		}
	})
}

// seesSchema reports whether this package makes a schema, or is a game or a
// program that imports one. The importers of any other may register its types.
func (p *program) seesSchema() bool {
	if !slices.ContainsFunc(p.all, func(s *summary) bool { return s.MakesSchema }) {
		return false
	}
	for n := range p.syntax {
		if lit, ok := n.(*ast.CompositeLit); ok && namedKey(p.Info.TypeOf(lit)) == gameKey {
			return true
		}
	}
	return p.self.MakesSchema || p.pkg.Name() == "main"
}

// unregistered says what is missing for use to work, or returns "".
func (p *program) unregistered(use typeUse) string {
	need, have := roles[use.API], ""
	for _, s := range p.all {
		for _, reg := range s.Registered {
			// A registration in generic code may be of any type that starts the same way.
			prefix, _, generic := strings.Cut(reg.Type, anyType)
			if reg.Type != use.Type && (!generic || !strings.HasPrefix(use.Type, prefix)) {
				continue
			}
			r := roles[reg.API]
			if r == registersObject && need != needsSingleton || r == registersSingleton && need != needsObject {
				return ""
			}
			have = reg.API
		}
	}
	register := "Register"
	if need == needsSingleton {
		register = "RegisterSingleton"
	}
	if have == "" {
		return fmt.Sprintf("%s[%s] needs a type that the program never registers: add biota.%s[%s] to the schema", use.API, use.Name, register, use.Name)
	}
	return fmt.Sprintf("%s[%s] does not work on a type added with %s: add it with %s instead", use.API, use.Name, have, register)
}
