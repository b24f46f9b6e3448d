package ptr_test

import (
	"reflect"
	"testing"

	"github.com/biota/biota/ptr"
)

func TestFromNeedsALivingOwner(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		v := new(voice)
		equal(t, "From nil", second(ptr.From((*voice)(nil))), false)
		equal(t, "From before New", second(ptr.From(v)), false)
		equal(t, "WeakFrom before New", ptr.WeakFrom(v).Expired(), true)
		s := ptr.NewLocal(v, func(v *voice) {
			v.free()
			equal(t, "From while dying", second(ptr.From(v)), false)
		})
		s.ExpireWeak()
		n, w := must(ptr.From(v)), ptr.WeakFrom(v)
		equal(t, "Same", ptr.Same(s, n.Borrow()), true)
		equal(t, "WeakFrom", w, s.Weak())
		equal(t, "count", v.Count(), 2)
		s.Release()
		n.Release()
		equal(t, "releases", v.freed, 1)
		equal(t, "From after the release", second(ptr.From(v)), false)
	})
}

func TestCountedHasOneCountAtATime(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		v := new(voice)
		s := ptr.New[sized](v, nil)
		panics(t, func() { ptr.New(v, nil) }, "*ptr_test.voice", "ptr.From")
		w := ptr.WeakFrom(v)
		s.Release()
		again := ptr.New(v, nil)
		equal(t, "count in a second life", v.Count(), 1)
		equal(t, "Expired", w.Expired(), true)
		again.Release()
	})
	type byPointer struct{ *ptr.Counted }
	panics(t, func() { ptr.New(new(byPointer), nil) }, "byPointer", "by value")
}

func TestCopyOfACountedHasNoOwner(t *testing.T) {
	v, copied := new(voice), new(voice)
	ptr.New(v, nil)
	v.Retain()
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(v).Elem()) // *copied = *v, which go vet refuses
	equal(t, "From", second(ptr.From(copied)), false)
	ptr.New(copied, nil)
	panics(t, copied.Release, "more often")
	equal(t, "count of the copy", copied.Count(), 1)
	equal(t, "count of the original", v.Count(), 2)
}

func TestFromAnEmbeddedBaseOwnsTheWholeObject(t *testing.T) {
	type choir struct {
		size int
		voice
	}
	c := &choir{size: 4}
	s := ptr.New(c, func(c *choir) { c.free() })
	base := must(ptr.WeakFrom(&c.voice).Pin())
	s.Release()
	equal(t, "base", base.Get(), &c.voice)
	whole := ptr.MustCast[*choir](base)
	equal(t, "size", whole.Get().size, 4)
	whole.Release()
	base.Release()
	equal(t, "releases", c.freed, 1)
}

func TestKeepAliveOutlastsTheLastOtherOwner(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		v := new(voice)
		s := ptr.New(v, (*voice).free)
		panics(t, func() {
			v.KeepAlive(func() {
				s.Release()
				equal(t, "releases inside", v.freed, 0)
				panic("callback failed")
			})
		}, "callback failed")
		equal(t, "releases", v.freed, 1)
		panics(t, func() { v.KeepAlive(func() {}) }, "KeepAlive", "*ptr_test.voice", "no owner")
	})
}

func TestManualReleaseUndoesOnlyARetain(t *testing.T) {
	withAndWithoutTracking(t, func(t *testing.T) {
		v := new(voice)
		panics(t, v.Retain, "Retain", "ptr.New")
		panics(t, v.Release, "more often")
		s := ptr.New(v, (*voice).free)
		panics(t, v.Release, "*ptr_test.voice", "more often")
		v.Retain()
		v.Retain()
		s.Release()
		v.Release()
		equal(t, "count", v.Count(), 1)
		v.Release()
		equal(t, "releases", v.freed, 1)
		panics(t, v.Release, "*ptr_test.voice", "more often")
		panics(t, v.Retain, "*ptr_test.voice", "no owner")
	})
}
