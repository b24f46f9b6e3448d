package biota_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biota/biota"
)

func elementsOf[T any](l *biota.List[T]) (elements []T) {
	for _, v := range l.All() {
		elements = append(elements, v)
	}
	return elements
}

func listOf[T any](elements ...T) (l biota.List[T]) {
	for _, v := range elements {
		l.Push(v)
	}
	return l
}

func TestListsAndTheirCopiesFollowSlices(t *testing.T) {
	t.Run("numbers", func(t *testing.T) { listsFollowSlices(t, func(n int) int32 { return int32(n) }) })
	t.Run("strings", func(t *testing.T) { listsFollowSlices(t, word) })
	t.Run("a deep tree", func(t *testing.T) { listsFollowSlices(t, func(n int) [70]int64 { return [70]int64{69: int64(n)} }) })
	t.Run("nothing", func(t *testing.T) { listsFollowSlices(t, func(int) struct{} { return struct{}{} }) })
}

func listsFollowSlices[T comparable](t *testing.T, value func(int) T) {
	random := rand.New(rand.NewPCG(2, 0))
	lists, models := make([]biota.List[T], 4), make([][]T, 4)
	for range 400 {
		which := random.IntN(len(lists))
		l, model := &lists[which], &models[which]
		edit := func(kind int) {
			var want T
			switch v, n := value(random.IntN(9)), len(*model); {
			case kind < 2:
				l.Push(v)
				*model = append(*model, v)
			case kind == 2 && n > 0:
				i := random.IntN(n)
				equal(t, l.Get(i), (*model)[i])
				l.Set(i, v)
				(*model)[i] = v
			case kind == 3:
				if n > 0 {
					want, *model = (*model)[n-1], (*model)[:n-1]
				}
				got, ok := l.Pop()
				equal(t, got == want && ok == (n > 0), true)
			case kind == 4:
				if n > 0 {
					want, *model = (*model)[0], (*model)[1:]
				}
				got, ok := l.PopFront()
				equal(t, got == want && ok == (n > 0), true)
			}
		}
		switch kind := random.IntN(7); kind {
		case 5:
			other := random.IntN(len(lists))
			lists[other], models[other] = biota.Copy(*l), slices.Clone(*model)
		case 6:
			before, seen := slices.Clone(*model), 0
			for i, v := range l.All() {
				equal(t, i == seen && v == before[i], true)
				seen++
				edit(random.IntN(5))
			}
			equal(t, seen, len(before))
		default:
			for range random.IntN(300) {
				edit(kind)
			}
		}
		equal(t, l.Len(), len(*model))
		equal(t, slices.Equal(elementsOf(l), *model), true)
	}
}

func TestListRefusesAnIndexOutOfRange(t *testing.T) {
	for _, l := range []biota.List[int]{{}, listOf(1, 2)} {
		for _, i := range []int{-1, l.Len()} {
			panics(t, func() { l.Get(i) }, "List.Get", "out of range")
			panics(t, func() { l.Set(i, 1) }, "List.Set", "out of range")
		}
	}
}

func TestAQueueKeepsNoMemoryForWhatItHasPopped(t *testing.T) {
	w := worldWith[biota.List[int64]](t)
	queue := biota.Create(w, biota.List[int64]{}).Write(w)
	before := w.Stats().Bytes
	for i := range 100_000 {
		if queue.Push(int64(i)); i > 10 {
			queue.PopFront()
		}
	}
	atMost(t, w.Stats().Bytes-before, 5000)
}
