package inspect

import (
	"errors"
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

func (z *zoo) addEditable() biota.Ref[Beast] {
	other := z.add(Beast{})
	ref := z.add(Beast{
		Target: other, Kids: []biota.Own[Beast]{z.addOwned("kid")}, Brain: Wander{1}, Next: &Vec{},
		Bag: map[string][2]int{"a": {}, `a"]b`: {}}, Grudge: map[biota.Ref[Beast]]Vec{other: {}},
	})
	z.tick(func() {})
	return ref
}

func TestEditSetsOneFieldAsGoCodeWould(t *testing.T) {
	for _, c := range []struct {
		path, text string
		same       func(b *Beast)
	}{
		{".Health", " -128 ", func(b *Beast) { b.Health = -128 }},
		{".Health", "010", func(b *Beast) { b.Health = 10 }},
		{".Gold", "0xffffffffffffffff", func(b *Beast) { b.Gold = math.MaxUint64 }},
		{".Body.Pos.Y", "-Inf", func(b *Beast) { b.Pos.Y = float32(math.Inf(-1)) }},
		{".Mass", "0.1", func(b *Beast) { b.Mass = fixed.MustParse("0.1") }},
		{".Tame", "true", func(b *Beast) { b.Tame = true }},
		{".Phase", "1+2i", func(b *Beast) { b.Phase = 1 + 2i }},
		{".Born", "2030-01-31T12:00:00+01:00", func(b *Beast) { b.Born = time.Date(2030, 1, 31, 11, 0, 0, 0, time.UTC) }},
		{".Name", " a moth", func(b *Beast) { b.Name = " a moth" }},
		{".Name", `"a\n\xff"`, func(b *Beast) { b.Name = "a\n\xff" }},
		{".secret", "4", func(b *Beast) { b.secret = 4 }},
		{".Target", "nil", func(b *Beast) { b.Target = biota.Ref[Beast]{} }},
		{".Target", "Beast#1.1", func(b *Beast) { b.Target = b.Kids[0].Ref() }},
		{".Kids[0]", "nil", func(b *Beast) { b.Kids[0] = biota.Own[Beast]{} }},
		{`.Bag["a\"]b"][1]`, "5", func(b *Beast) { b.Bag[`a"]b`] = [2]int{0, 5} }},
		{".Grudge[Beast#0.1].X", "2", func(b *Beast) { b.Grudge[b.Target] = Vec{2, 0} }},
		{".Brain.Speed", "7", func(b *Beast) { b.Brain = Wander{7} }},
		{".Next.X", "3", func(b *Beast) { b.Next.X = 3 }},
	} {
		for mode, opts := range modes {
			z, twin := newZoo(t, opts...), newZoo(t, opts...)
			id := name(z.addEditable().ID())
			c.same(twin.addEditable().Write(twin.w))
			before := z.w.Checksum()
			z.history.Record()
			equal(t, c.path+" is offered", z.fieldsOf(id)[c.path].Editable, true)
			z.must("edit", "id", id, "path", c.path, "text", c.text)
			z.w.EndTick()
			twin.w.EndTick()
			if diff := biota.Diff(z.w, twin.w); len(diff) > 0 || z.w.Checksum() != twin.w.Checksum() {
				t.Errorf("%s: %s = %s differs from Go's: %v", mode, c.path, c.text, diff)
			}
			z.history.Rewind(1)
			equal(t, mode+": the checksum after "+c.path+" is rewound", z.w.Checksum(), before)
		}
	}
}

func TestBadEditSaysWhyAndChangesNothing(t *testing.T) {
	z := newZoo(t, biota.Checked())
	id := name(z.addEditable().ID())
	z.tick(func() { z.add(Beast{}).Destroy(z.w) })
	before := z.w.Clone()
	for _, c := range [][3]string{
		{".Health", "128", `Beast.Health was not changed: "128" is not a whole number from -128 to 127`},
		{".Health", "", "whole number"},
		{".Health", "1.5", "whole number"},
		{".Gold", "-1", "from 0 to 18446744073709551615"},
		{".Body.Pos.X", "1e39", "fits a float32"},
		{".Mass", "3e9", "between -2147483648"},
		{".Tame", "yes", "true or false"},
		{".Born", "today", "a time such as"},
		{".Name", `"open`, "close the quotes"},
		{".Target", "Level#0.1", "wrong type for a Ref[Beast]"},
		{".Target", "Beast#3.1", "not alive"},
		{".Target", "Beast#0.2", "not alive"},
		{".Target", "Bird#0.1", "no type named"},
		{".Target", "7", "not a handle"},
		{".Kids", "nil", "cannot be typed in"},
		{"", "1", "cannot be typed in"},
		{".Kids[1]", "nil", "no such field"},
		{".Kids[-1]", "nil", "no such field"},
		{".Cache", "1", "no such field"},
		{".Health.X", "1", "no such field"},
		{`.Bag["z"][0]`, "1", "no such field"},
		{`.Bag["a"][0]`, "x", "whole number"},
		{".Brain.Speed", "x", "whole number"},
	} {
		z.refuses(http.StatusBadRequest, c[2], "edit", "id", id, "path", c[0], "text", c[1])
	}
	z.refuses(http.StatusConflict, "has been destroyed", "edit", "id", "Beast#3.1", "path", ".Health", "text", "1")
	z.refuses(http.StatusConflict, "the past cannot be edited", "edit", "id", id, "path", ".Health", "text", "1", "at", "1")
	if diff := biota.Diff(before, z.w); len(diff) > 0 {
		t.Errorf("bad edits changed %v", diff)
	}
}

func TestReadOnlyRefusesEveryChange(t *testing.T) {
	z := newZoo(t)
	id := name(z.addEditable().ID())
	in := New(z.w, ReadOnly("a match is on"), History(z.history), Controls(&z.paused, func() error { return errors.New("stepped") }))
	browser, before := client{t, in, in.Poll}, z.w.Checksum()
	for api, to := range routes {
		if to.method == http.MethodPost {
			browser.refuses(http.StatusForbidden, "read-only: a match is on", api, "id", id, "path", ".Health", "text", "1", "at", "0")
		}
	}
	if z.paused || z.w.Checksum() != before || browser.fieldsOf(id)[".Health"].Editable || ask[status](browser, "status").Controls {
		t.Error("something changed, or is offered")
	}
}

func TestEditSurvivesARewindToItsOwnTickAndNoEarlier(t *testing.T) {
	for mode, opts := range modes {
		z := newZoo(t, opts...)
		ref := z.addEditable()
		z.must("edit", "id", name(ref.ID()), "path", ".Health", "text", "7")
		z.must("step", "ticks", "3")
		z.must("rewind", "at", "1")
		equal(t, mode+": the health at the edit's tick", ref.Read(z.w).Health, 7)
		z.must("rewind", "at", "0")
		equal(t, mode+": the health a tick before", ref.Read(z.w).Health, 0)
	}
}
