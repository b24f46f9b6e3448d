package plan

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// MaxDepth is how many slices, maps, pointers and interfaces may lie one
// inside the other.
const MaxDepth = 10_000

// The causes of a Fault that callers tell apart.
var (
	ErrCycle   = errors.New("is part of a pointer cycle: what an object points at must be a tree, so share through a handle")
	ErrTooDeep = fmt.Errorf("nests more than %d deep: keep a long list in a slice, or link objects by handles", MaxDepth)
	ErrShort   = errors.New("ends early")
	ErrBudget  = errors.New("needs more memory than is allowed")
)

// Fault is something wrong inside a value. Its path is gathered as the walk
// unwinds, so a walk that succeeds pays nothing for it.
type Fault struct {
	Err   error
	steps []string // innermost first
}

// Faultf returns a Fault with an empty path. The text should read on from one.
func Faultf(format string, args ...any) *Fault { return &Fault{Err: fmt.Errorf(format, args...)} }

// In puts step before the path so far.
func (f *Fault) In(step string) *Fault {
	if step != "" {
		f.steps = append(f.steps, step)
	}
	return f
}

func (f *Fault) at(i int) *Fault { return f.In(fmt.Sprintf("[%d]", i)) }

// Error gives the path, cut short if it is long, and the cause.
func (f *Fault) Error() string {
	const shown = 12
	steps := slices.Clone(f.steps)
	slices.Reverse(steps)
	if len(steps) > shown {
		steps = append(steps[:shown], "...")
	}
	return strings.Join(steps, "") + " " + f.Err.Error()
}

func (f *Fault) Unwrap() error { return f.Err }

// guard stops a walk that would not end. It finds a cycle by Brent's method: the
// place at each link whose number is a power of two is compared with those below.
type guard struct {
	depth int
	links int // the levels that could close a cycle: a box cannot hold itself
	marks [16]place
}

type place struct {
	addr uintptr
	len  int
	typ  *Type
}

func (g *guard) reset() { g.depth, g.links = 0, 0 }

// enter goes one level down, into the n values at p that t leads to.
func (g *guard) enter(t *Type, p unsafe.Pointer, n int) *Fault {
	g.links++
	if g.depth++; g.depth < 8 {
		return nil
	}
	return g.check(t, p, n)
}

func (g *guard) leave() { g.depth, g.links = g.depth-1, g.links-1 }

// descend is enter for a level that counts only towards the limit.
func (g *guard) descend() *Fault {
	if g.depth++; g.depth > MaxDepth {
		return &Fault{Err: ErrTooDeep}
	}
	return nil
}

func (g *guard) ascend() { g.depth-- }

func (g *guard) check(t *Type, p unsafe.Pointer, n int) *Fault {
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
