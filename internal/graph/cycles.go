// Package graph finds the cycles in a directed graph.
//
// It uses Tarjan's algorithm for strongly connected components. A depth-first
// search numbers the nodes as it reaches them, and keeps for each the lowest
// number that it leads back to. A node that leads back to nothing before itself
// is the first of a component, whose other members are the unassigned nodes
// reached since. The search keeps its own stack, since a cycle may be a million
// nodes long.
package graph

import (
	"cmp"
	"slices"
)

// Cycles returns the groups of nodes that can all reach each other: those of two
// or more, and single nodes with an edge to themselves.
//
// nodes must be sorted and distinct. successors is called once for each, and must
// not reuse the slice that it returns. Edges that leave nodes are ignored.
//
// The groups are sorted by their lowest node. Each lists its members in the order
// in which the search reached them, rotated so that the lowest is first. For a
// simple ring that is the order of its edges.
func Cycles[N cmp.Ordered](nodes []N, successors func(N) []N) [][]N {
	s := search[N]{nodes: nodes, successors: successors, states: make([]state[N], len(nodes))}
	for root := range nodes {
		if s.states[root].number == 0 {
			s.enter(root)
		}
		for len(s.path) > 0 {
			s.advance()
		}
	}
	slices.SortFunc(s.cycles, func(a, b []N) int { return cmp.Compare(a[0], b[0]) })
	return s.cycles
}

// search refers to a node by its index in nodes.
type search[N cmp.Ordered] struct {
	nodes      []N
	successors func(N) []N
	states     []state[N]
	reached    int   // how many nodes have a number
	path       []int // from the root to the current node
	unassigned []int // reached but not yet in a component, by number
	cycles     [][]N
}

type state[N any] struct {
	number     int // in the order of the search, from 1; 0 until it is reached
	lowest     int // the lowest number of an unassigned node that it leads to
	edges      []N // not yet followed
	unassigned bool
	selfEdge   bool
}

func (s *search[N]) enter(i int) {
	s.reached++
	edges := s.successors(s.nodes[i])
	s.states[i] = state[N]{s.reached, s.reached, edges, true, slices.Contains(edges, s.nodes[i])}
	s.path, s.unassigned = append(s.path, i), append(s.unassigned, i)
}

// advance follows the current node's next edge, or leaves it if it has no more.
func (s *search[N]) advance() {
	i := s.path[len(s.path)-1]
	current := &s.states[i]
	if len(current.edges) == 0 {
		s.leave(i)
		return
	}
	next, known := slices.BinarySearch(s.nodes, current.edges[0])
	current.edges = current.edges[1:]
	switch {
	case !known:
	case s.states[next].number == 0:
		s.enter(next)
	case s.states[next].unassigned:
		current.lowest = min(current.lowest, s.states[next].number)
	}
}

func (s *search[N]) leave(i int) {
	current := &s.states[i]
	if s.path = s.path[:len(s.path)-1]; len(s.path) > 0 {
		parent := &s.states[s.path[len(s.path)-1]]
		parent.lowest = min(parent.lowest, current.lowest)
	}
	if current.lowest != current.number {
		return
	}
	start := len(s.unassigned) - 1
	for s.unassigned[start] != i {
		start--
	}
	members := s.unassigned[start:]
	s.unassigned = s.unassigned[:start]
	for _, member := range members {
		s.states[member].unassigned = false
	}
	if len(members) == 1 && !current.selfEdge {
		return
	}
	first := slices.Index(members, slices.Min(members))
	cycle := make([]N, len(members))
	for k := range cycle {
		cycle[k] = s.nodes[members[(first+k)%len(members)]]
	}
	s.cycles = append(s.cycles, cycle)
}
