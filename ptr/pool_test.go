package ptr_test

import (
	"testing"

	"github.com/biota/biota/ptr"
)

func newTexture() *texture { return new(texture) }

func TestPoolLendsUpToItsLimitAndReuses(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		p := ptr.NewPool(2, newTexture, func(x *texture) { x.width = 0 }, nil)
		a, b := must(p.Get()), must(p.Get())
		defer b.Release()
		x, clone := a.Get(), a.Clone()
		x.width = 9
		a.Release()
		equal(t, "Get at the limit", second(p.Get()), false)
		clone.Release()
		equal(t, "Lent", p.Lent(), 1)
		again := must(p.Get())
		defer again.Release()
		equal(t, "value", again.Get(), x)
		equal(t, "width", x.width, 0)
		equal(t, "count", again.Count(), 1)
	})
}

func TestWeakStaysExpiredWhenAPoolReusesTheValue(t *testing.T) {
	defer ptr.SetTracking(false)
	p := ptr.NewPool(1, func() *voice { return new(voice) }, func(v *voice) { *v = voice{} }, nil)
	var earlier []ptr.Weak[*voice]
	for loan := range 9 {
		tracked := loan%3 == 2
		ptr.SetTracking(tracked)
		s := must(p.Get())
		equal(t, "tracked", s.Owners() != nil, tracked)
		for _, w := range earlier {
			equal(t, "Pin from an earlier loan", second(w.Pin()), false)
		}
		earlier = append(earlier, ptr.WeakFrom(s.Get()))
		equal(t, "Expired during its loan", earlier[loan].Expired(), false)
		s.Release()
	}
}

func TestPoolCloseReleasesEachValueOnce(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		p := ptr.NewPool(3, newTexture, nil, func(x *texture) { x.free(); panic("lost device") })
		a, b, out := must(p.Get()), must(p.Get()), must(p.Get())
		x, y, z := a.Get(), b.Get(), out.Get()
		a.Release()
		b.Release()
		panics(t, p.Close, "lost device")
		p.Close()
		equal(t, "releases", [3]int{x.freed, y.freed, z.freed}, [3]int{1, 1, 0})
		equal(t, "Get after Close", second(p.Get()), false)
		panics(t, out.Release, "lost device")
		equal(t, "releases of the lent value", z.freed, 1)
		equal(t, "Lent", p.Lent(), 0)
	})
}

func TestPoolKeepsItsCapacityAfterAPanic(t *testing.T) {
	ready := false
	p := ptr.NewPool(1, func() *texture {
		if !ready {
			panic("no device")
		}
		return new(texture)
	}, func(*texture) { panic("cannot reset") }, (*texture).free)
	panics(t, func() { p.Get() }, "no device")
	ready = true
	s := must(p.Get())
	broken := s.Get()
	panics(t, s.Release, "cannot reset")
	equal(t, "releases of the broken value", broken.freed, 1)
	equal(t, "lends the broken value", must(p.Get()).Get() == broken, false)
}

func TestPoolRefusesBadArguments(t *testing.T) {
	panics(t, func() { ptr.NewPool(0, newTexture, nil, nil) }, "texture", "limit of 0")
	panics(t, func() { ptr.NewPool[*texture](1, nil, nil, nil) }, "texture", "nil create")
	panics(t, func() { new(ptr.Pool[int]).Get() }, "NewPool")
}
