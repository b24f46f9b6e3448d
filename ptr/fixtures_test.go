package ptr_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/biota/biota/ptr"
)

type texture struct {
	width int
	freed int // plain, so that the race detector sees a use that is not ordered before the release
}

type sized interface{ Width() int }

func (x *texture) Width() int { return x.width }
func (x *texture) free()      { x.freed++ }

type voice struct {
	ptr.Counted
	texture
}

func (v *voice) free() { v.freed++ }

// releaseCounter counts releases from any goroutine.
type releaseCounter struct{ atomic.Int64 }

func (n *releaseCounter) free(x *texture) {
	x.free()
	n.Add(1)
}

type newFunc func(*texture, func(*texture)) ptr.Shared[*texture]

// inEachMode runs a test with atomic and local counts, untracked and tracked.
func inEachMode(t *testing.T, test func(*testing.T, newFunc)) {
	t.Run("atomic", func(t *testing.T) { withAndWithoutTracking(t, func(t *testing.T) { test(t, ptr.New) }) })
	t.Run("local", func(t *testing.T) { withAndWithoutTracking(t, func(t *testing.T) { test(t, ptr.NewLocal) }) })
}

func withAndWithoutTracking(t *testing.T, test func(*testing.T)) {
	t.Run("untracked", test)
	t.Run("tracked", func(t *testing.T) {
		ptr.CheckLeaks(t)
		test(t)
	})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
	}
}

// panics checks that f panics with a message that has the parts, in order.
func panics(t *testing.T, f func(), parts ...string) {
	t.Helper()
	var r any
	func() {
		defer func() { r = recover() }()
		f()
	}()
	if r == nil {
		t.Fatalf("no panic, want one with %q", parts)
	}
	contains(t, fmt.Sprint(r), parts...)
}

func must[T any](v T, ok bool) T {
	if !ok {
		panic(fmt.Sprintf("no %T", v))
	}
	return v
}

func second[A, B any](_ A, b B) B { return b }
