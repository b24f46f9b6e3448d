package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/ignore"
	"github.com/biota/biota/vet/internal/known"
	"github.com/biota/biota/vet/internal/symbol"
)

// registrations matches the types that a program uses with those that it registers.
// A registration goes in its package's summary and counts wherever it is. A use goes
// in its function's node of the call graph, and counts only if that is reached.
type registrations struct {
	code      *flow.Package
	names     *namer
	ignores   ignore.Directives
	summaries *summarySet
	effects   *effectSolver
}

// A typeUse is a place that registers a type, or needs it registered.
type typeUse struct {
	Type     string // its symbol key
	Name     string // as the source spells it
	API      string // biota's function or type that it is passed to
	Position string
	// Holder is set, in place of API, where a value of the type is put in an interface.
	// It needs registering only if the value can pass from there into the state.
	Holder string
	site   ast.Node
}

// record adds what n registers to the summary, and returns what n needs registered.
func (rs *registrations) record(n ast.Node) (needs []typeUse) {
	id, ok := n.(*ast.Ident)
	if !ok {
		return nil
	}
	obj := rs.code.Info.Uses[id]
	if _, isFunc := obj.(*types.Func); !isFunc {
		return nil
	}
	rs.summaries.own.MakesSchema = rs.summaries.own.MakesSchema || symbol.Key(obj) == known.BiotaPath+".NewSchema"
	use := func(arg typeArg) typeUse {
		site := rs.code.WithQualifier(id)
		return typeUse{Type: symbol.TypeKey(arg.t), Name: rs.names.typeName(arg.t), API: arg.api, Position: rs.names.position(site), site: site}
	}
	own := rs.summaries.own
	for _, arg := range typeArgsAt(rs.code, rs.effects, id) {
		switch r := known.Generic(arg.api).TypeArg; {
		case r.Registers() && !rs.isCallersTypeParam(id, arg.t):
			own.Registered = append(own.Registered, use(arg))
			for part := range stateParts(arg.t, "") {
				if target, ok := handleTarget(part.t); ok && rs.needsRegistration(target) {
					needs = append(needs, use(target))
				}
				if types.IsInterface(part.t) && part.field != "" {
					own.StateFields = appendUnique(own.StateFields, part.field)
				}
			}
		case !r.Registers() && rs.needsRegistration(arg) && !rs.ignores.Silences(id, typeargName):
			needs = append(needs, use(arg))
		}
	}
	return needs
}

func (rs *registrations) needsRegistration(arg typeArg) bool {
	return known.Generic(arg.api).TypeArg != known.NeedsInterface && typeArgProblem(rs.names, arg) == "" && !strings.Contains(symbol.TypeKey(arg.t), symbol.TypeParam)
}

// isCallersTypeParam reports whether t is a type parameter of a function around id.
// It is then accounted for where that function is used.
func (rs *registrations) isCallersTypeParam(id *ast.Ident, t types.Type) bool {
	param, _ := types.Unalias(t).(*types.TypeParam)
	for f := rs.code.Enclosing(id); f != nil; f = f.Outer {
		if slices.Contains(slices.Collect(f.Sig.TypeParams().TypeParams()), param) {
			return true
		}
	}
	return false
}

// registeredAt lists the types that id, which may be nil, adds to a schema.
func (rs *registrations) registeredAt(id *ast.Ident) (found []types.Type) {
	for _, arg := range typeArgsAt(rs.code, rs.effects, id) {
		if known.Generic(arg.api).TypeArg.Registers() {
			found = append(found, arg.t)
		}
	}
	return found
}

// handleTarget returns the type that t points at, if it is a Ref or an Own.
func handleTarget(t types.Type) (typeArg, bool) {
	if key := symbol.NamedKey(t); key == known.BiotaPath+".Ref" || key == known.BiotaPath+".Own" {
		named := symbol.Named(t)
		return typeArg{named.TypeArgs().At(0), named.Obj().Name()}, true
	}
	return typeArg{}, false
}

// seesWholeSchema reports whether this package makes a schema, or is a game or a
// program that imports one. The importers of any other may register its types.
func (rs *registrations) seesWholeSchema() bool {
	if !slices.ContainsFunc(rs.summaries.all, func(s *summary) bool { return s.MakesSchema }) {
		return false
	}
	for n := range rs.code.Nodes {
		if lit, ok := n.(*ast.CompositeLit); ok && symbol.NamedKey(rs.code.Info.TypeOf(lit)) == known.GameKey {
			return true
		}
	}
	return rs.summaries.own.MakesSchema || rs.names.pkg.Name() == "main"
}

// problem says what is missing for use to work, or returns "". stored is from holdersOfState.
func (rs *registrations) problem(use typeUse, stored map[string]string) string {
	field := stored[use.Holder]
	if use.Holder != "" && field == "" {
		return ""
	}
	need, have := known.Generic(use.API).TypeArg, ""
	fits := func(r known.Role) bool {
		if use.Holder != "" {
			return r == known.RegistersValue
		}
		return r == known.RegistersObject && need != known.NeedsSingleton || r == known.RegistersSingleton && need != known.NeedsObject
	}
	for _, s := range rs.summaries.all {
		for _, reg := range s.Registered {
			// A registration in generic code may be of any type that starts the same way.
			prefix, _, generic := strings.Cut(reg.Type, symbol.TypeParam)
			if reg.Type != use.Type && (!generic || !strings.HasPrefix(use.Type, prefix)) {
				continue
			}
			if fits(known.Generic(reg.API).TypeArg) {
				return ""
			}
			have = reg.API
		}
	}
	register := "Register"
	if need == known.NeedsSingleton {
		register = "RegisterSingleton"
	}
	switch field = path.Base(field); {
	case use.Holder != "" && have == "":
		return fmt.Sprintf("the interface field %s gets a %s, which the program never registers: add biota.RegisterValue[%[2]s] to the schema", field, use.Name)
	case use.Holder != "":
		return fmt.Sprintf("the interface field %s gets a %s, which was added with %s: hold a handle, such as a biota.Any, in its place", field, use.Name, have)
	case have == "":
		return fmt.Sprintf("%s[%s] needs a type that the program never registers: add biota.%s[%s] to the schema", use.API, use.Name, register, use.Name)
	}
	return fmt.Sprintf("%s[%s] does not work on a type added with %s: add it with %s instead", use.API, use.Name, have, register)
}
