package store

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// KeyIndex is the [Follower] that finds objects by key. It keeps each object's keys as
// it last read them. Reading an object again usually finds the same ones, and then
// costs no look at the map.
type KeyIndex[K comparable] struct {
	keysOf  func(t *Table, p unsafe.Pointer, add func(K))
	add     func(K) // appends to found
	found   []K
	tables  map[*Table]*keyTable[K]
	groups  map[K]*Group
	changed []keyGroup[K] // those that Finish has to tidy
	spare   []*Group
}

type keyGroup[K comparable] struct {
	key   K
	group *Group
}

// keyTable is the keys of one table's objects, by page. A page with none is nil.
type keyTable[K comparable] struct{ pages []*keyPage[K] }

type keyPage[K comparable] struct {
	used  uint64 // the slots that have keys
	gens  [pageSlots]uint32
	first [pageSlots]K
	more  *[pageSlots][]K // the keys after the first; nil if there never were any
}

// NewKeyIndex returns an empty index. keysOf calls add with each key of the object at p.
func NewKeyIndex[K comparable](keysOf func(t *Table, p unsafe.Pointer, add func(K))) *KeyIndex[K] {
	x := &KeyIndex[K]{keysOf: keysOf, tables: map[*Table]*keyTable[K]{}, groups: map[K]*Group{}}
	x.add = func(key K) { x.found = append(x.found, key) }
	return x
}

// Group returns the objects that have a key, or nil.
func (x *KeyIndex[K]) Group(key K) *Group { return x.groups[key] }

func (x *KeyIndex[K]) pageOf(t *Table, page uint32) **keyPage[K] {
	table := x.tables[t]
	if table == nil {
		table = new(keyTable[K])
		x.tables[t] = table
	}
	table.pages = lengthen(table.pages, int(page)+1)
	return &table.pages[page]
}

// Update implements [Follower].
func (x *KeyIndex[K]) Update(t *Table, page uint32, mask uint64) {
	at := x.pageOf(t, page)
	for ; mask != 0; mask &= mask - 1 {
		slot, i := lowest(page, mask), bits.TrailingZeros64(mask)%pageSlots
		x.found = x.found[:0]
		x.keysOf(t, t.At(slot), x.add)
		gen, p := t.headers[slot]&GenMask, *at
		if p != nil && p.used&(1<<i) != 0 {
			if len(x.found) > 0 && p.gens[i] == gen && p.first[i] == x.found[0] && slices.Equal(p.moreOf(i), x.found[1:]) {
				continue
			}
			x.removeKeys(t, p, slot, false)
		}
		if len(x.found) > 0 {
			if p == nil {
				*at = new(keyPage[K])
			}
			x.addKeys(t.ID(slot), *at, i)
		}
	}
}

func (p *keyPage[K]) moreOf(i int) []K {
	if p.more == nil {
		return nil
	}
	return p.more[i]
}

// addKeys gives the i-th object of a page the keys that were found.
func (x *KeyIndex[K]) addKeys(id ID, p *keyPage[K], i int) {
	p.used |= 1 << i
	p.gens[i], p.first[i] = id.Gen(), x.found[0]
	if len(x.found) > 1 {
		if p.more == nil {
			p.more = new([pageSlots][]K)
		}
		p.more[i] = append(p.more[i], x.found[1:]...)
	}
	for _, key := range x.found {
		g := x.groups[key]
		if g == nil {
			if g = pop(&x.spare); g == nil {
				g = new(Group)
			}
			x.groups[key] = g
		}
		x.noteChange(key, g)
		g.add(id)
	}
}

// removeKeys takes a slot out of its groups. gone says that its object no longer exists.
func (x *KeyIndex[K]) removeKeys(t *Table, p *keyPage[K], slot uint32, gone bool) {
	i := int(slot % pageSlots)
	id := plan.MakeID(t.reg.Number, slot, 0)
	remove := func(key K) {
		g := x.groups[key]
		x.noteChange(key, g)
		g.remove(id, gone)
	}
	remove(p.first[i])
	if more := p.moreOf(i); len(more) > 0 {
		for _, key := range more {
			remove(key)
		}
		clear(more)
		p.more[i] = more[:0]
	}
	var zero K
	p.used, p.first[i] = p.used&^(1<<i), zero
}

func (x *KeyIndex[K]) noteChange(key K, g *Group) {
	if !g.listed {
		g.listed = true
		x.changed = append(x.changed, keyGroup[K]{key, g})
	}
}

// Remove implements [Follower].
func (x *KeyIndex[K]) Remove(t *Table, page uint32, mask uint64) {
	at := x.pageOf(t, page)
	if p := *at; p != nil {
		for mask &= p.used; mask != 0; mask &= mask - 1 {
			x.removeKeys(t, p, lowest(page, mask), true)
		}
		if p.used == 0 && t.live.words[page] == 0 {
			*at = nil
		}
	}
}

// Clear implements [Follower].
func (x *KeyIndex[K]) Clear(t *Table) {
	if table := x.tables[t]; table != nil {
		for page, p := range table.pages {
			for p != nil && p.used != 0 {
				x.removeKeys(t, p, lowest(uint32(page), p.used), true)
			}
		}
		delete(x.tables, t)
	}
}

// Finish implements [Follower].
func (x *KeyIndex[K]) Finish() {
	const maxSpare = 1024
	for _, c := range x.changed {
		g := c.group
		if g.tidy(); g.n > 0 {
			continue
		}
		if delete(x.groups, c.key); len(x.spare) < maxSpare && cap(g.ids) <= smallGroup {
			x.spare = append(x.spare, g)
		}
	}
	clear(x.changed)
	x.changed = x.changed[:0]
}
