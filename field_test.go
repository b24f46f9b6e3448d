package biota_test

import (
	"fmt"
	"testing"

	"github.com/biota/biota"
)

func TestFieldHooksRunInOrderAfterTheWrite(t *testing.T) {
	var calls []string
	hook := func(name string) func(*biota.World, biota.Ref[Item], int, int) {
		return func(w *biota.World, r biota.Ref[Item], old, v int) {
			calls = append(calls, fmt.Sprint(name, old, v, r.Read(w).N))
			panics(t, w.Sweep, "inside a hook")
		}
	}
	w, n := newWorld(t), biota.FieldOf(func(it *Item) *int { return &it.N }, hook("a"), hook("b"))
	r := biota.Create(w, Item{N: 1})
	n.Set(w, r, 2)
	r.Destroy(w)
	n.Set(w, r, 3)
	equalSlices(t, calls, "a1 2 2", "b1 2 2")
	equal(t, n.Get(w, r), 0)
}

func TestNoPointerEscapesAField(t *testing.T) {
	w, chain := newWorld(t), biota.FieldOf(func(n *Node) **Link { return &n.Chain })
	r, link := biota.Create(w, Node{}), &Link{N: 1}
	chain.Set(w, r, link)
	link.N++
	chain.Get(w, r).N++
	equal(t, r.Read(w).Chain.N, 1)
}

func TestAFieldTaggedToBeSkippedIsNotCopiedDeeply(t *testing.T) {
	s := itemSchema()
	biota.Register[[40]Item](s, "Items")
	w, cache := worldOf(t, s), new(int)
	field := biota.FieldOf(func(items *[40]Item) **int { return &items[7].Cache })
	r := biota.Create(w, [40]Item{})
	field.Set(w, r, cache)
	equal(t, field.Get(w, r), cache)
	panics(t, func() { biota.Field[[40]Item, int]{}.Get(w, r) }, "FieldOf")
}

func TestAFieldMayLieBehindAPointer(t *testing.T) {
	w, next := newWorld(t), biota.FieldOf(func(n *Node) **Link { return &n.Chain.Next })
	r, link := biota.Create(w, Node{Chain: &Link{}}), &Link{N: 1}
	next.Set(w, r, link)
	link.N++
	equal(t, next.Get(w, r).N, 1)
}
