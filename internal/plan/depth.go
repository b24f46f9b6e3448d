package plan

// A value may hold a pointer cycle by mistake, and a walk must find that without
// keeping a set of the addresses that it has seen. This is Brent's algorithm: the
// walk remembers its place whenever its depth is a power of two, and compares each
// deeper place with the last one remembered. Nothing is checked in the first few
// levels, so ordinary values pay only for a counter.

import (
	"math/bits"
	"unsafe"

	"github.com/biota/biota/internal/browser"
)

// depthGuard stops a recursive walk that would not end, or would overflow the stack.
type depthGuard struct {
	depth int
	links int // the slices, maps and pointers among those levels: only they can close a cycle
	marks [16]place
}

// place identifies what a slice, map or pointer leads to.
type place struct {
	addr uintptr
	len  int
	typ  *Type
}

func (g *depthGuard) reset() { g.depth, g.links = 0, 0 }

// enter goes one level down, into the n values at p that t leads to.
func (g *depthGuard) enter(t *Type, p unsafe.Pointer, n int) *Fault {
	g.links++
	if g.depth++; g.depth < 8 {
		return nil
	}
	return g.check(t, p, n)
}

func (g *depthGuard) leave() { g.depth, g.links = g.depth-1, g.links-1 }

// descend is enter for a level that cannot close a cycle, such as an interface.
func (g *depthGuard) descend() *Fault {
	browser.Unwind()
	if g.depth++; g.depth > MaxDepth {
		return &Fault{Err: ErrTooDeep}
	}
	return nil
}

func (g *depthGuard) ascend() { g.depth-- }

func (g *depthGuard) check(t *Type, p unsafe.Pointer, n int) *Fault {
	browser.Unwind()
	here, mark := place{uintptr(p), n, t}, &g.marks[bits.Len(uint(g.links))]
	switch {
	case g.depth > MaxDepth:
		return &Fault{Err: ErrTooDeep}
	case g.links < 8:
	case g.links&(g.links-1) == 0:
		*mark = here
	case *mark == here:
		return &Fault{Err: ErrCycle}
	}
	return nil
}
