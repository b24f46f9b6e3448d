package biota

import (
	"fmt"
	"iter"
	"unsafe"

	"github.com/biota/biota/internal/blocks"
	"github.com/biota/biota/internal/plan"
)

// List is a long sequence, a stack or a queue. Its copies share the blocks of elements
// that neither has changed, and it follows the rules of a [Grid]. The zero List is
// empty and ready.
type List[T any] struct {
	list     [0]func(T) //nolint:unused // as in Grid
	elements *blocks.Array
}

// Len counts the elements.
func (l *List[T]) Len() int { return l.elements.Len() }

// Get returns an element. It panics if i is out of range.
func (l *List[T]) Get(i int) T { return *(*T)(readElement(l.elements, i)) }

// Set changes an element. It panics if i is out of range.
func (l *List[T]) Set(i int, v T) { *(*T)(writeElement(l.elements, i)) = v }

func readElement(elements *blocks.Array, i int) unsafe.Pointer {
	if uint(i) >= uint(elements.Len()) {
		panic(outOfRange("Get", i, elements.Len()))
	}
	return elements.At(i)
}

func writeElement(elements *blocks.Array, i int) unsafe.Pointer {
	if uint(i) >= uint(elements.Len()) {
		panic(outOfRange("Set", i, elements.Len()))
	}
	return elements.Write(i)
}

func outOfRange(method string, i, n int) string {
	return fmt.Sprintf("biota: List.%s(%d) is out of range for a list of %d: check Len first", method, i, n)
}

// Push adds an element at the end.
func (l *List[T]) Push(v T) {
	if l.elements == nil {
		l.elements = plan.For[List[T]]().ArrayType().NewList()
	}
	*(*T)(l.elements.Push()) = v
}

// Pop removes the last element and returns it, or returns false if there is none.
func (l *List[T]) Pop() (v T, ok bool) {
	if n := l.elements.Len(); n > 0 {
		v, ok = *(*T)(l.elements.At(n - 1)), true
		l.elements.DropBack(1)
	}
	return v, ok
}

// PopFront is [List.Pop] for the first element. It does not move the others in memory.
func (l *List[T]) PopFront() (v T, ok bool) {
	if l.elements.Len() > 0 {
		v, ok = *(*T)(l.elements.At(0)), true
		l.elements.DropFront(1)
	}
	return v, ok
}

// All yields the indexes and elements in order. The loop sees the list as it was when
// the loop began, whatever it changes.
func (l *List[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		loop := l.elements.Loop()
		for i, end := 0, l.elements.Len(); i < end; {
			run, n, _ := loop.Run(i, end)
			for _, v := range unsafe.Slice((*T)(run), n) {
				if !yield(i, v) {
					loop.End()
					return
				}
				i++
			}
		}
		loop.End()
	}
}
