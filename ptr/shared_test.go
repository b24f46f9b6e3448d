package ptr_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biota/biota/ptr"
)

func TestLastOwnerFreesOnce(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		x := new(texture)
		a := create(x, (*texture).free)
		b := a.Clone()
		equal(t, "count", a.Count(), 2)
		a.Release()
		a.Release()
		equal(t, "a is valid", a.Valid(), false)
		equal(t, "b is valid", b.Valid(), true)
		equal(t, "value", b.Get(), x)
		equal(t, "releases with an owner left", x.freed, 0)
		b.Release()
		equal(t, "releases", x.freed, 1)
	})
}

func TestZeroPointersAreEmpty(t *testing.T) {
	var s ptr.Shared[*texture]
	equal(t, "Valid", s.Valid(), false)
	equal(t, "Count", s.Count(), 0)
	equal(t, "Clone", s.Clone(), s)
	equal(t, "Weak", s.Weak(), ptr.Weak[*texture]{})
	equal(t, "Expired", s.Weak().Expired(), true)
	equal(t, "Pin", second(s.Weak().Pin()), false)
	equal(t, "NonNil", second(s.NonNil()), false)
	equal(t, "Cast", second(ptr.Cast[sized](s)), false)
	equal(t, "Same", ptr.Same(s, s), false)
	equal(t, "TryExpireWeak", s.TryExpireWeak(), false)
	equal(t, "Owners", len(s.Owners())+len(s.Weak().Owners()), 0)
	equal(t, "Close", s.Close(), nil)
	panics(t, func() { s.Get() }, "Get", "Shared[*ptr_test.texture]")
	panics(t, s.ExpireWeak, "ExpireWeak", "Shared[*ptr_test.texture]")
	panics(t, func() { ptr.MustCast[sized](s) }, "MustCast", "Shared[*ptr_test.texture]")
}

func TestUseOfAFreedValuePanicsWithItsType(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		x := new(texture)
		s := create(x, (*texture).free)
		stale, w := s, s.Weak()
		s.Release()
		panics(t, func() { s.Get() }, "*ptr_test.texture")
		panics(t, func() { stale.Clone() }, "*ptr_test.texture")
		panics(t, func() { ptr.Cast[sized](stale) }, "*ptr_test.texture")
		for range 3 {
			again := stale
			panics(t, again.Release, "*ptr_test.texture")
		}
		equal(t, "releases", x.freed, 1)
		equal(t, "Valid", stale.Valid(), false)
		equal(t, "Count", stale.Count(), 0)
		equal(t, "Pin", second(w.Pin()), false)
	})
}

func TestCountDoesNotOverflow(t *testing.T) {
	s := ptr.New(new(texture), nil)
	ptr.SetCount(s, ptr.MaxOwners-1)
	s.Clone()
	panics(t, func() { s.Clone() }, "*ptr_test.texture", "1073741824 owners")
	panics(t, func() { s.Weak().Pin() }, "1073741824 owners")
	equal(t, "count", s.Count(), ptr.MaxOwners)
}

func TestSetToItselfKeepsTheValue(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		x := new(texture)
		s := create(x, (*texture).free)
		s.Set(s)
		equal(t, "count", s.Count(), 1)
		equal(t, "releases", x.freed, 0)
		other := s.Clone()
		s.Set(other)
		equal(t, "count after Set to another owner", s.Count(), 2)
		other.Release()
		s.Set(ptr.Shared[*texture]{})
		equal(t, "releases after Set to empty", x.freed, 1)
	})
}

func TestSetToWhatOnlyTheOldValueOwns(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		freed := 0
		head := chain(3, func(n *node) { freed++; n.next.Release() })
		for want := 1; head.Valid(); want++ {
			head.Set(head.Get().next)
			equal(t, "releases", freed, want)
		}
		equal(t, "releases in all", freed, 3)
	})
}

func TestPanicInReleaseLeavesCountsRight(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		x, other := new(texture), create(new(texture), nil)
		defer other.Release()
		held := other.Clone()
		s := create(x, func(x *texture) { x.free(); held.Release(); panic("lost device") })
		w := s.Weak()
		panics(t, func() { s.Set(other) }, "lost device")
		equal(t, "Expired", w.Expired(), true)
		equal(t, "owners of the new value", other.Count(), 2)
		s.Release()
		equal(t, "releases", x.freed, 1)
	})
}

type file struct {
	err    error
	closed int
}

func (f *file) Close() error { f.closed++; return f.err }

func TestLastCloseGetsTheError(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		f := &file{err: errors.New("disk full")}
		a := ptr.NewCloser(f)
		b := ptr.MustCast[io.Closer](a)
		equal(t, "first Close", a.Close(), nil)
		equal(t, "last Close", b.Close(), f.err)
		equal(t, "repeated Close", b.Close(), nil)
		equal(t, "closes", f.closed, 1)
		c := ptr.NewCloser(f)
		c.Release()
		equal(t, "closes after Release", f.closed, 2)
	})
	panics(t, func() { ptr.NewCloser((*file)(nil)) }, "nil *ptr_test.file")
	panics(t, func() { ptr.NewCloser(io.Closer(nil)) }, "nil io.Closer")
}

// Random calls on a few variables: each count must equal the variables that hold the value.
func TestCountsMatchAModel(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		r := rand.New(rand.NewPCG(1, 2))
		var vars [5]ptr.Shared[*texture]
		var model [5]*texture
		var made []*texture
		var weaks []ptr.Weak[*texture]
		owners := func(x *texture) int {
			return len(slices.DeleteFunc(slices.Clone(model[:]), func(m *texture) bool { return m != x }))
		}
		for step := range 3000 {
			i, j := r.IntN(len(vars)), r.IntN(len(vars))
			var next ptr.Shared[*texture]
			var want *texture
			switch op := r.IntN(5); {
			case op == 0 || len(made) == 0:
				want = new(texture)
				next = create(want, (*texture).free)
				made, weaks = append(made, want), append(weaks, next.Weak())
			case op == 1:
				next, want = vars[j].Clone(), model[j]
			case op == 2:
				k := max(0, len(made)-1-j)
				if next, _ = weaks[k].Pin(); owners(made[k]) > 0 {
					want = made[k]
				}
			case op == 3:
				view, _ := ptr.Cast[sized](vars[j])
				next, _ = ptr.Cast[*texture](view)
				view.Release()
				want = model[j]
			}
			vars[i].Set(next)
			next.Release()
			model[i] = want
			for k, x := range model {
				if vars[k].Valid() != (x != nil) || x != nil && (vars[k].Get() != x || x.freed != 0 || vars[k].Count() != owners(x)) {
					t.Fatalf("step %d: variable %d has count %d and differs from the model", step, k, vars[k].Count())
				}
			}
		}
		for i := range vars {
			vars[i].Release()
		}
		for _, x := range made {
			equal(t, "releases", x.freed, 1)
		}
	})
}
