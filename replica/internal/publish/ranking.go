package publish

import "container/heap"

// ranking is a heap of entries, with the highest score on top. A score is the priority times
// the wait, so an entry of any priority reaches the top in the end.
type ranking []ranked

type ranked struct {
	score uint64
	index int
	entry *entry
}

func (r *ranking) fill(queue []*entry, frame uint64) {
	*r = (*r)[:0]
	for i, e := range queue {
		*r = append(*r, ranked{uint64(e.level) * (frame - e.queuedAt + 1), i, e})
	}
	heap.Init(r)
}

// pop does without heap.Pop, which would allocate.
func (r *ranking) pop() *entry {
	top, last := (*r)[0].entry, len(*r)-1
	(*r)[0] = (*r)[last]
	*r = (*r)[:last]
	if last > 0 {
		heap.Fix(r, 0)
	}
	return top
}

func (r ranking) Len() int      { return len(r) }
func (r ranking) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r ranking) Push(any)      { panic("unused") }
func (r ranking) Pop() any      { panic("unused") }

func (r ranking) Less(i, j int) bool {
	return r[i].score > r[j].score || r[i].score == r[j].score && r[i].index < r[j].index
}
