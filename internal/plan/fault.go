package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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

// Faultf returns a Fault with an empty path. Word the text to follow a path, as in
// "is too long".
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
