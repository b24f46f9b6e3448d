package biota_test

import (
	"maps"
	"slices"

	"github.com/biota/biota"
)

// The model test's containers, each beside a slice or a Go map.

const stockSide = 5

type (
	// Stock is part of a Node. Worlds use its containers, and the model its plain form.
	Stock struct {
		Grid  biota.Grid[Bale]
		List  biota.List[Bale]
		Map   biota.Map[int, Bale]
		plain plainStock `biota:"-"`
	}
	// Bale is large, so that a few fill a block.
	Bale struct {
		N    int
		Bulk [30]int64
	}
	// plainStock's slices and map are nil if empty, and are never changed in place.
	plainStock struct {
		isModel     bool // the containers beside it are not used
		cells, list []int
		entries     map[int]int
	}
)

// change makes one of several changes, by kind, to both forms.
func (s *Stock) change(kind, k int) {
	if s.plain.change(kind, k); s.plain.isModel {
		return
	}
	switch kind {
	case 0:
		if s.Grid.Bounds().Empty() {
			s.Grid = biota.NewGrid[Bale](stockSide, stockSide)
		}
		s.Grid.Set(k%stockSide, k/2, Bale{N: s.Grid.Get(k%stockSide, k/2).N ^ 1})
	case 1:
		for i := range 2 * k {
			s.List.Push(Bale{N: i})
			s.Map.Set(i*k%23, Bale{N: k})
		}
	case 2:
		for range k {
			s.List.PopFront()
		}
		s.List.Pop()
	case 3:
		for key := range s.Map.From(k) {
			s.Map.Delete(key + 1)
		}
	}
}

func (p *plainStock) change(kind, k int) {
	p.cells, p.list, p.entries = slices.Clone(p.cells), slices.Clone(p.list), maps.Clone(p.entries)
	switch kind {
	case 0:
		if p.cells == nil {
			p.cells = make([]int, stockSide*stockSide)
		}
		p.cells[k/2*stockSide+k%stockSide] ^= 1
	case 1:
		for i := range 2 * k {
			p.list, p.entries = append(p.list, i), withEntry(p.entries, i*k%23, k)
		}
	case 2:
		if len(p.list) > k+1 {
			p.list = p.list[k : len(p.list)-1]
		} else {
			p.list = nil
		}
	case 3: // it leaves the least key
		for _, key := range slices.Collect(maps.Keys(p.entries)) {
			if key >= k {
				delete(p.entries, key+1)
			}
		}
	}
}

// inModelForm returns a world's node, or nil, with its containers read into the plain form.
func inModelForm(n *Node) *Node {
	if n == nil {
		return nil
	}
	c, s, p := *n, &n.Stock, plainStock{isModel: true}
	for _, v := range s.Grid.Within(s.Grid.Bounds()) {
		p.cells = append(p.cells, v.N)
	}
	for _, v := range s.List.All() {
		p.list = append(p.list, v.N)
	}
	for k, v := range s.Map.All() {
		p.entries = withEntry(p.entries, k, v.N)
	}
	c.Stock = Stock{plain: p}
	return &c
}
