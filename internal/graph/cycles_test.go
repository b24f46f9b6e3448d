package graph_test

import (
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/biota/biota/internal/graph"
)

func TestRingsStartAtTheirLowestNodeAndFollowTheirEdges(t *testing.T) {
	edges := map[int][]int{1: {7, 99}, 7: {3}, 3: {5}, 5: {7}, 2: {2}, 4: {2}, 99: {1}}
	got := graph.Cycles([]int{1, 2, 3, 4, 5, 7}, func(n int) []int { return edges[n] })
	if want := [][]int{{2}, {3, 5, 7}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNodesShareAGroupExactlyWhenTheyReachEachOther(t *testing.T) {
	nodes := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var edges [10][]int
		var reaches [10][10]bool
		for range random.IntN(25) {
			from, to := random.IntN(10), random.IntN(10)
			edges[from], reaches[from][to] = append(edges[from], to), true
		}
		for via := range nodes {
			for from := range nodes {
				for to := range nodes {
					reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
				}
			}
		}
		var want [][]int
		for a := range nodes {
			group := slices.DeleteFunc(slices.Clone(nodes), func(b int) bool { return !reaches[a][b] || !reaches[b][a] })
			if len(group) > 0 && group[0] == a {
				want = append(want, group)
			}
		}
		got := graph.Cycles(nodes, func(n int) []int { return edges[n] })
		for _, group := range got {
			slices.Sort(group[1:])
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: the edges %v give %v, want %v", seed, edges, got, want)
		}
	}
}

func TestLongCycleNeedsNoDeepStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	nodes := make([]int, 200_000)
	for i := range nodes {
		nodes[i] = i
	}
	got := graph.Cycles(nodes, func(n int) []int { return []int{(n + 1) % len(nodes)} })
	if len(got) != 1 || !slices.Equal(got[0], nodes) {
		t.Errorf("got %d groups, want the one ring in order", len(got))
	}
}
