package inline // TestFastPathsInline knows these line numbers.

import "github.com/biota/biota/ptr"

func use(s ptr.Shared[*int], n ptr.NonNil[[]int]) int {
	a := *s.Get()
	b := len(n.Get())
	c := s.Clone()
	c.Release()
	return a + b
}
