package ptr_test

import (
	"testing"

	"github.com/biota/biota/ptr"
)

func TestNonNilIsANewOwner(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		x := new(texture)
		s := create(x, (*texture).free)
		n := must(s.NonNil())
		equal(t, "Same", ptr.Same(s, n.Borrow()), true)
		s.Release()
		n.Set(n)
		var m ptr.NonNil[*texture]
		m.Set(n)
		c := m.Clone()
		equal(t, "count", n.Count(), 3)
		equal(t, "value", c.Get(), x)
		m.Release()
		equal(t, "Close", c.Close(), nil)
		w := n.Weak()
		n.ExpireWeak()
		equal(t, "Expired", w.Expired(), true)
		equal(t, "TryExpireWeak", n.TryExpireWeak(), true)
		n.Release()
		equal(t, "releases", x.freed, 1)
		equal(t, "Valid", n.Valid(), false)
	})
}

func TestNonNilRefusesNilValues(t *testing.T) {
	equal(t, "nil pointer", second(ptr.New((*texture)(nil), nil).NonNil()), false)
	equal(t, "nil Counted", second(ptr.New((*voice)(nil), nil).NonNil()), false)
	equal(t, "nil interface", second(ptr.New[sized](nil, nil).NonNil()), false)
	equal(t, "nil pointer in an interface", second(ptr.New[sized]((*texture)(nil), nil).NonNil()), false)
	equal(t, "descriptor 0", second(ptr.New(0, nil).NonNil()), true)
	equal(t, "nil slice", second(ptr.New([]byte(nil), nil).NonNil()), true)
}

func TestZeroNonNilPanicsWithItsType(t *testing.T) {
	var n ptr.NonNil[*texture]
	for call, f := range map[string]func(){
		"Get":           func() { n.Get() },
		"Clone":         func() { n.Clone() },
		"Weak":          func() { n.Weak() },
		"Borrow":        func() { n.Borrow() },
		"Set":           func() { n.Set(n) },
		"ExpireWeak":    n.ExpireWeak,
		"TryExpireWeak": func() { n.TryExpireWeak() },
	} {
		panics(t, f, call, "NonNil[*ptr_test.texture]")
	}
}
