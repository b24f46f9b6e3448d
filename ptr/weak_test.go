package ptr_test

import (
	"math"
	"runtime"
	"testing"
	"weak"

	"github.com/biota/biota/ptr"
)

func TestPinNeverRevivesADyingValue(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		var w ptr.Weak[*texture]
		pinned := true
		s := create(new(texture), func(*texture) { _, pinned = w.Pin() })
		w = s.Weak()
		p := must(w.Pin())
		equal(t, "pinned value", p.Get(), s.Get())
		s.Release()
		equal(t, "Expired while pinned", w.Expired(), false)
		p.Release()
		equal(t, "Pin in the release function", pinned, false)
		equal(t, "Expired", w.Expired(), true)
	})
}

func TestWeakKeepsNoDeadValueInMemory(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		for name, own := range map[string]func(*voice) ptr.Shared[*voice]{
			"New": func(v *voice) ptr.Shared[*voice] { return ptr.New(v, func(*voice) { v.free() }) },
			"Pool": func(v *voice) ptr.Shared[*voice] {
				return must(ptr.NewPool(1, func() *voice { return v }, nil, nil).Get())
			},
			"Cache": func(v *voice) ptr.Shared[*voice] {
				s, _ := ptr.NewCache(func(int) (*voice, error) { return v, nil }, nil, ptr.DropUnused()).Get(1)
				return s
			},
		} {
			s := own(new(voice))
			view := ptr.MustCast[sized](s)
			memory, w, wView := weak.Make(s.Get()), s.Weak(), view.Weak()
			s.Release()
			view.Release()
			runtime.GC()
			equal(t, name+": the value was collected", memory.Value() == nil, true)
			equal(t, name+": Expired", w.Expired() && wView.Expired(), true)
		}
	})
}

func TestExpireWeakExpiresOnlyEarlierPointers(t *testing.T) {
	inEachMode(t, func(t *testing.T, create newFunc) {
		s := create(new(texture), nil)
		defer s.Release()
		old, other := s.Weak(), s.Clone()
		panics(t, s.ExpireWeak, "*ptr_test.texture", "2 owners")
		equal(t, "TryExpireWeak with two owners", s.TryExpireWeak(), false)
		equal(t, "Expired after a refusal", old.Expired(), false)
		other.Release()
		s.ExpireWeak()
		equal(t, "old Pin", second(old.Pin()), false)
		fresh := must(s.Weak().Pin())
		equal(t, "count", fresh.Count(), 2)
		fresh.Release()
	})
}

func TestWeakStaysExpiredWhenThe32BitEpochWraps(t *testing.T) {
	s := ptr.New(new(texture), nil)
	first := s.Weak()
	ptr.SetEpoch(s, math.MaxUint32)
	s.ExpireWeak()
	equal(t, "old Pin", second(first.Pin()), false)
	equal(t, "new Pin", second(s.Weak().Pin()), true)
}
