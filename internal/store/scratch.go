package store

// scratch is a list that keeps its memory from tick to tick, so that steady play
// allocates nothing, and lets it go some time after a burst.
type scratch[T any] struct {
	items []T
	peak  int // the greatest length since the last trim
}

func (s *scratch[T]) add(v T) { s.items = append(s.items, v) }

func (s *scratch[T]) reset() {
	s.peak = max(s.peak, len(s.items))
	s.items = s.items[:0]
}

// trim frees the memory if little of it has been used since the last trim.
func (s *scratch[T]) trim() {
	if len(s.items) == 0 && cap(s.items) > 4*s.peak+256 {
		s.items = nil
	}
	s.peak = 0
}

// pop takes the last of a list of spare values, or returns nil.
func pop[T any](spare *[]*T) *T {
	last := len(*spare) - 1
	if last < 0 {
		return nil
	}
	v := (*spare)[last]
	(*spare)[last], *spare = nil, (*spare)[:last]
	return v
}
