package inspect

import (
	"slices"

	"github.com/biota/biota/internal/plan"
)

// How much of the neighbourhood is drawn.
const (
	maxFan    = 7 // neighbours of one object, each way
	maxLevels = 4
	maxNodes  = 24 // each way
)

// diagram is the ownership around one object, the first node, and its own weak handles.
type diagram struct {
	Nodes []*diagramNode `json:"nodes"`
	Edges []*diagramEdge `json:"edges"`
	index map[plan.ID]int
}

type diagramNode struct {
	link
	Level int  `json:"level"` // owners are below 0
	Cycle bool `json:"cycle"`

	// How many of its owners, and of what it owns, are not drawn.
	MoreOwners int `json:"moreOwners"`
	MoreOwned  int `json:"moreOwned"`
}

type diagramEdge struct {
	link
	From  int  `json:"from"`
	To    int  `json:"to"`
	Weak  bool `json:"weak"`
	Cycle bool `json:"cycle"`
}

func newDiagram(o *ownership, focus plan.ID, referrers []*link, targets []plan.ID) *diagram {
	g := &diagram{Edges: []*diagramEdge{}, index: map[plan.ID]int{}}
	g.add(focus, 0)
	if o.inCycle(focus) {
		// A short ring is drawn whole, whatever else its members own.
		if ring := o.ring(focus); len(ring) <= maxChain {
			for i, id := range ring {
				g.add(id, i)
			}
		}
	}
	g.spread(o.owns, 1, slices.Clone(g.Nodes))
	g.spread(o.ownedBy, -1, g.Nodes[:1:1])
	for _, l := range referrers[:min(len(referrers), maxFan)] {
		g.add(l.from, -1)
		g.join(l.from, handle{id: focus}, false)
	}
	for _, id := range targets {
		g.add(id, 1)
		g.join(focus, handle{id: id}, false)
	}
	for _, n := range g.Nodes {
		n.Cycle = o.inCycle(n.from)
		n.MoreOwners += len(edgesFrom(o.ownedBy, n.from))
		for _, e := range edgesFrom(o.owns, n.from) {
			if to, drawn := g.index[e.to]; drawn {
				g.Nodes[to].MoreOwners--
				g.join(e.from, handle{e.to, true}, n.Cycle && o.group[e.from] == o.group[e.to])
			} else {
				n.MoreOwned++
			}
		}
	}
	return g
}

// add returns nil if the object is drawn already.
func (g *diagram) add(id plan.ID, level int) *diagramNode {
	if _, drawn := g.index[id]; drawn {
		return nil
	}
	n := &diagramNode{link: link{from: id}, Level: level}
	g.index[id], g.Nodes = len(g.Nodes), append(g.Nodes, n)
	return n
}

func (g *diagram) join(from plan.ID, to handle, cycle bool) {
	g.Edges = append(g.Edges, &diagramEdge{link{from: from, to: to}, g.index[from], g.index[to.id], !to.owns, cycle})
}

// spread adds what the edges lead to from some nodes, nearest first.
func (g *diagram) spread(edges []edge, direction int, todo []*diagramNode) {
	for left := maxNodes; len(todo) > 0; todo = todo[1:] {
		next, level := edgesFrom(edges, todo[0].from), todo[0].Level+direction
		for _, e := range next[:min(len(next), maxFan)] {
			if left == 0 || level*direction > maxLevels {
				break
			}
			if n := g.add(e.to, level); n != nil {
				todo, left = append(todo, n), left-1
			}
		}
	}
}

func (g *diagram) links() (links []*link) {
	for _, n := range g.Nodes {
		links = append(links, &n.link)
	}
	for _, e := range g.Edges {
		links = append(links, &e.link)
	}
	return links
}
