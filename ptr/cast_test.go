package ptr_test

import (
	"io"
	"testing"

	"github.com/biota/biota/ptr"
)

func TestCastsShareOneCount(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		x := &texture{width: 7}
		s, other := create(x, (*texture).free), create(x, nil)
		defer other.Release()
		view := ptr.MustCast[sized](s)
		equal(t, "Same", ptr.Same(s, view), true)
		equal(t, "Same on another count", ptr.Same(other, view), false)
		s.Release()
		pinned := must(view.Weak().Pin())
		equal(t, "width", pinned.Get().Width(), 7)
		back := ptr.MustCast[*texture](pinned)
		equal(t, "value", back.Get(), x)
		equal(t, "count", view.Count(), 3)
		pinned.Release()
		back.Release()
		equal(t, "releases with the view left", x.freed, 0)
		view.Release()
		equal(t, "releases", x.freed, 1)
	})
}

func TestCastGoesDownFromAnInterface(t *testing.T) {
	s := ptr.New[sized](extent{w: 3}, nil)
	down := ptr.MustCast[extent](s)
	equal(t, "value", down.Get(), extent{w: 3})
	up := ptr.MustCast[any](down)
	wDown, wUp := down.Weak(), up.Weak()
	equal(t, "pinned value", must(wDown.Pin()).Get(), extent{w: 3})
	equal(t, "pinned any", must(wUp.Pin()).Get(), any(extent{w: 3}))
}

func TestFailedCastMakesNoOwner(t *testing.T) {
	s := ptr.New[sized](new(texture), nil)
	equal(t, "Cast", second(ptr.Cast[*voice](s)), false)
	panics(t, func() { ptr.MustCast[io.Closer](s) }, "Shared[ptr_test.sized]", "*ptr_test.texture", "io.Closer")
	equal(t, "count", s.Count(), 1)
}
