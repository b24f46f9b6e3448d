package vet

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/known"
)

// The call graph says what game logic may reach. Each package's summary holds its
// part: nodes named by key, which carry the hazards and type uses found in them.
// Several packages may add edges to one key. A search joins the parts and goes
// breadth first, so the route that it reports is a shortest one.

// A node is either a function, with an edge to all that it may call, or a holder of
// func values, with an edge to all that is stored in it. A holder is a global, a
// parameter, a result, or one field of all values of a type.
type node struct {
	Key      string
	Name     string // for messages; empty for a holder
	Edges    []edge
	Hazards  []hazard
	TypeUses []typeUse
	// Sets has the keys of the fields tagged - that it may set.
	Sets []string
}

// The keys of the holders that searches start from, beside the fields of a game.
const (
	tickRoot  = "#tick"  // steps, OnCreate, OnDestroy and the bodies of parallel loops
	indexRoot = "#index" // the functions of indexes
	loadRoot  = "#load"  // OnLoad
)

// roots lists where each part of a game's logic starts.
var roots = [scopeCount][]string{
	inLogic:    {tickRoot, known.StepKey, known.SetupKey, known.MenuSetupKey, known.OverKey, indexRoot},
	inTick:     {tickRoot, known.StepKey, known.OverKey},
	inGameStep: {known.StepKey},
	inIndex:    {indexRoot},
}

type edge struct {
	To string
	// Exempt is set if what the edge leads to does not count as game logic.
	Exempt bool
	site   ast.Node
}

// A callGraph searches the nodes of all the summaries.
type callGraph struct {
	code      *flow.Package
	summaries *summarySet
	dispatch  *dispatcher
}

// A visit is one package's part of a node, and how a search got there.
type visit struct {
	*node
	in   *summary
	from *visit
	// site is the last thing on the way that is in the package being checked.
	site ast.Node
}

// reachable lists what the roots lead to along the edges that follow accepts, nearest first.
func (g *callGraph) reachable(roots []string, follow func(edge) bool) (visits []*visit) {
	parts := map[string][]visit{}
	for _, s := range g.summaries.all {
		for i := range s.Nodes {
			parts[s.Nodes[i].Key] = append(parts[s.Nodes[i].Key], visit{node: &s.Nodes[i], in: s})
		}
	}
	enter := func(key string, from *visit, site ast.Node) {
		if !g.code.Contains(site) && from != nil {
			site = from.site
		}
		for _, v := range parts[key] {
			v.from, v.site = from, site
			visits = append(visits, &v)
		}
		delete(parts, key)
	}
	for _, key := range roots {
		enter(key, nil, nil)
	}
	for i := 0; i < len(visits); i++ {
		v := visits[i]
		for _, e := range v.Edges {
			switch {
			case !follow(e):
			case !strings.HasPrefix(e.To, dispatchPrefix):
				enter(e.To, v, e.site)
			default:
				for _, to := range g.dispatch.targets(e.To) {
					if g.code.Contains(e.site) || v.site != nil {
						to.site = e.site
					}
					enter(to.Key, v, to.site)
				}
			}
		}
	}
	return visits
}

// isEntry reports whether the search got to v through a holder, and not by a call that names it.
func (v *visit) isEntry() bool { return v.from == nil || v.from.Name == "" }

// route names the functions on the way to v.
func (v *visit) route() string {
	var names []string
	for ; v != nil; v = v.from {
		if v.Name != "" {
			names = append(names, v.Name)
		}
	}
	slices.Reverse(names)
	if names = slices.Compact(names); len(names) > 6 {
		names = slices.Replace(names, 3, len(names)-2, "…")
	}
	return strings.Join(names, " → ")
}

// reportSite returns where in this package to report something that v found in another.
func (g *callGraph) reportSite(v *visit) ast.Node {
	if v.site != nil {
		return v.site
	}
	for _, file := range g.code.Files {
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); path == v.in.Path {
				return spec
			}
		}
	}
	return g.code.Files[0].Name
}
