package vet

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A visit is one package's part of a node, and how a search got there.
type visit struct {
	*node
	in   *summary
	from *visit
	// site is the last thing on the way that is in the package being checked.
	site ast.Node
}

// reach lists what the roots lead to, nearest first.
func (p *program) reach(roots []string, follow func(edge) bool) (visits []*visit) {
	parts := map[string][]visit{}
	for _, s := range p.all {
		for i := range s.Nodes {
			parts[s.Nodes[i].Key] = append(parts[s.Nodes[i].Key], visit{node: &s.Nodes[i], in: s})
		}
	}
	enter := func(key string, from *visit, site ast.Node) {
		if !p.Holds(site) && from != nil {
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
				for _, to := range p.implementations(e.To) {
					if p.Holds(e.site) || v.site != nil {
						to.site = e.site
					}
					enter(to.Key, v, to.site)
				}
			}
		}
	}
	return visits
}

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

// anchor returns where to report something in another package that v holds.
func (p *program) anchor(v *visit) ast.Node {
	if v.site != nil {
		return v.site
	}
	for _, file := range p.files {
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); path == v.in.Path {
				return spec
			}
		}
	}
	return p.files[0].Name
}

// ledger lists what a package and its dependencies have reported, so that their
// importers do not report it again.
type ledger struct{ Reported []string }

// Each analyzer needs a fact type of its own.
type (
	reportedFaults ledger
	reportedTypes  ledger
)

func (*reportedFaults) AFact() {}
func (*reportedTypes) AFact()  {}

// withLedger runs work, whose argument is true the first time that this package
// or any dependency passes it a key.
func withLedger[L ~struct{ Reported []string }, F interface {
	*L
	analysis.Fact
}](c *check, work func(first func(key string) bool)) {
	var all []string
	for _, imported := range c.pkg.Imports() {
		if fact := new(L); c.pass.ImportPackageFact(imported, F(fact)) {
			all = add(all, ledger(*fact).Reported...)
		}
	}
	work(func(key string) bool {
		before := len(all)
		all = add(all, key)
		return len(all) > before
	})
	if len(all) > 0 {
		c.pass.ExportPackageFact(F(&L{Reported: all}))
	}
}
