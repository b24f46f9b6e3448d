package main

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

func init() { commands = append(commands, graphCommand) }

// graph is the live objects of a save and the handles between them.
type graph struct {
	doc       *savefile.Document
	ownedOnly bool
	root      plan.ID // nil for all objects
}

func graphCommand() *cobra.Command {
	var flags readFlags
	var out output
	var g graph
	var from string
	cmd := &cobra.Command{
		Use:   "graph FILE",
		Short: "Print a save's objects and handles for Graphviz",
		Long: `Graph prints a save in the DOT language. Own handles are solid arrows and weak ones
dashed; dead ones are left out. An object that the world owns has a bold frame.`,
		Example: `  biota graph slot1.biota | dot -Tsvg > slot1.svg
  biota graph slot1.biota --from 'Paddle#0' --owned`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if g.doc, err = flags.document(cmd, args[0]); err != nil {
				return err
			}
			if from != "" {
				if g.root, err = g.doc.Find(from); err != nil {
					return err
				}
			}
			return out.to(cmd, func() error {
				if out.json {
					return g.printJSON(&out)
				}
				g.printDOT(&out)
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "only what this `object` leads to")
	cmd.Flags().BoolVar(&g.ownedOnly, "owned", false, "only Own handles")
	flags.addTo(cmd)
	out.addTo(cmd)
	return cmd
}

func (g *graph) edges(id plan.ID) []savefile.Link {
	return slices.DeleteFunc(g.doc.LinksFrom(id), func(l savefile.Link) bool { return !g.doc.Alive(l.To) || g.ownedOnly && !l.Strong })
}

func (g *graph) nodes() iter.Seq[plan.ID] {
	if g.root != 0 {
		return slices.Values(g.reached())
	}
	return func(yield func(plan.ID) bool) {
		for _, t := range g.doc.Tables {
			for slot := range t.Live {
				if !yield(t.ID(slot)) {
					return
				}
			}
		}
	}
}

func (g *graph) reached() []plan.ID {
	ids, seen := []plan.ID{g.root}, map[plan.ID]bool{g.root: true}
	for i := 0; i < len(ids); i++ {
		for _, link := range g.edges(ids[i]) {
			if !seen[link.To] {
				ids, seen[link.To] = append(ids, link.To), true
			}
		}
	}
	return ids
}

// printDOT names nodes by number, so that text from the file is only in labels.
func (g *graph) printDOT(out *output) {
	out.put("digraph save {\n  rankdir=LR;\n  node [shape=box];\n")
	style := func(name string, on bool) string {
		if on {
			return ", style=" + name
		}
		return ""
	}
	for id := range g.nodes() {
		fmt.Fprintf(out, "  n%x [label=%s%s];\n", uint64(id), dotLabel(g.doc.Schema.FormatID(id)), style("bold", g.doc.Held(id)))
		for _, l := range g.edges(id) {
			fmt.Fprintf(out, "  n%x -> n%x [label=%s%s];\n", uint64(id), uint64(l.To), dotLabel(strings.TrimPrefix(l.Path, ".")), style("dashed", !l.Strong))
		}
	}
	out.put("}\n")
}

// Graphviz expands backslashes and HTML entities in labels.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotLabel(text string) string {
	const longest = 200 // Graphviz refuses very long strings
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return `"` + dotEscapes.Replace(escapeControls(text)) + `"`
}

func (g *graph) printJSON(out *output) error {
	type edge struct {
		To   string `json:"to"`
		Path string `json:"path"`
		Owns bool   `json:"owns"`
	}
	type node struct {
		ID    string `json:"id"`
		Held  bool   `json:"held"`
		Edges []edge `json:"edges"`
	}
	out.put("[")
	defer out.put("]\n")
	separator := ""
	for id := range g.nodes() {
		n := node{g.doc.Schema.FormatID(id), g.doc.Held(id), []edge{}}
		for _, l := range g.edges(id) {
			n.Edges = append(n.Edges, edge{g.doc.Schema.FormatID(l.To), l.Path, l.Strong})
		}
		out.put(separator)
		if err := out.encode(n); err != nil {
			return err
		}
		separator = ",\n"
	}
	return nil
}
