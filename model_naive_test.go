package biota_test

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
)

// This file is the model test's other side: the rules of a world written the
// slow and obvious way, with copies and counts by hand.

// The object types are numbered in the order of their names.
const (
	ledgerType = iota + 1
	moteType
	nodeType
)

type (
	// Mote is flat, and there can be enough for Adaptive to copy them in bulk.
	Mote struct {
		A int64
		B float32 `biota:"lerp"`
	}
	Node struct {
		Val   int32
		Name  string
		Kids  []biota.Own[Node]
		Mote  biota.Own[Mote]
		Peer  biota.Ref[Node]
		Pet   biota.AnyOwn[Weighed]
		Bag   map[string]Part
		Fans  map[biota.Own[Mote]]int
		Chain *Link
		Main  Part
		Breed biota.Def[breed]
		Tally map[biota.Def[breed]]int
		Stock Stock
	}
	Ledger struct {
		Born, Died []biota.ID
		Sets       int64
	}
	Link struct {
		N    int
		Next *Link
	}

	Weighed interface{ Weight() int }
	Part    interface{ part() }
	Crate   struct {
		Items []int
		Mote  biota.Own[Mote]
	}
	Spring struct {
		K  float64 `biota:"lerp"`
		To biota.Own[Node]
	}
	Label string
)

func (m *Mote) Weight() int { return int(m.A) }
func (n *Node) Weight() int { return int(n.Val) }
func (Crate) part()         {}
func (*Spring) part()       {}
func (Label) part()         {}

func (n *Node) OnCreate(w *biota.World, self biota.ID) {
	l := biota.Singleton[Ledger](w).Write(w)
	l.Born = append(l.Born, self)
}

// OnDestroy does one of each thing that a hook may do, by the node's Val.
func (n *Node) OnDestroy(w *biota.World, self biota.ID) {
	l := biota.Singleton[Ledger](w).Write(w)
	l.Died = append(l.Died, self)
	switch n.Val % 5 {
	case 1:
		n.Peer.Destroy(w)
	case 2:
		if heir := n.Peer.Write(w); heir != nil {
			heir.Mote, n.Mote = n.Mote, biota.Own[Mote]{}
		}
	case 3:
		biota.Create(w, Mote{A: 3})
	}
}

type breed struct{ Legs int }

var (
	breeds    = biota.NewCatalog[breed]("Breeds")
	breedDefs = []biota.Def[breed]{{}, breeds.Add("spider", breed{8}), breeds.Add("ant", breed{6})}
)

func modelSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterCatalog(s, breeds)
	biota.Register[Node](s, "Node")
	biota.Register[Mote](s, "Mote")
	biota.RegisterSingleton[Ledger](s, "Ledger")
	biota.RegisterValue[Crate](s, "Crate")
	biota.RegisterValue[Spring](s, "Spring")
	biota.RegisterValue[Label](s, "Label")
	return s
}

func copyPart(p Part) Part {
	switch p := p.(type) {
	case Crate:
		return Crate{slices.Clone(p.Items), p.Mote}
	case *Spring:
		return new(*p)
	}
	return p
}

func copyLink(l *Link) *Link {
	if l == nil {
		return nil
	}
	return &Link{l.N, copyLink(l.Next)}
}

func copyNode(n Node) Node {
	n.Kids, n.Bag, n.Fans = slices.Clone(n.Kids), maps.Clone(n.Bag), maps.Clone(n.Fans)
	n.Tally = maps.Clone(n.Tally)
	for k, p := range n.Bag {
		n.Bag[k] = copyPart(p)
	}
	n.Chain, n.Main = copyLink(n.Chain), copyPart(n.Main)
	n.Stock = Stock{plain: n.Stock.plain}
	n.Stock.plain.isModel = true
	return n
}

func (n *Node) owned() []biota.ID {
	ids := []biota.ID{n.Mote.ID(), n.Pet.ID()}
	for _, kid := range n.Kids {
		ids = append(ids, kid.ID())
	}
	for fan := range n.Fans {
		ids = append(ids, fan.ID())
	}
	for _, p := range append(slices.Collect(maps.Values(n.Bag)), n.Main) {
		switch p := p.(type) {
		case Crate:
			ids = append(ids, p.Mote.ID())
		case *Spring:
			ids = append(ids, p.To.ID())
		}
	}
	return ids
}

type life int

const (
	free life = iota
	alive
	destroyed // its Own handles still count
	released  // they no longer do, but its slot is not free yet
)

type naiveSlot struct {
	gen        uint32
	life       life
	worldOwned bool
	node       Node
	mote       Mote
}

type naive struct {
	slots       [nodeType + 1][]naiveSlot
	ledger      Ledger
	tick        uint64
	pcg         rand.PCG
	now, events []int

	// Every handle ever made, dead ones too.
	nodes []biota.Ref[Node]
	motes []biota.Ref[Mote]
}

func (m *naive) copy() *naive {
	c := *m
	for typ := range c.slots {
		c.slots[typ] = slices.Clone(c.slots[typ])
	}
	for i, s := range c.slots[nodeType] {
		c.slots[nodeType][i].node = copyNode(s.node)
	}
	c.ledger.Born, c.ledger.Died = slices.Clone(c.ledger.Born), slices.Clone(c.ledger.Died)
	c.now, c.events = slices.Clone(c.now), slices.Clone(c.events)
	c.nodes, c.motes = slices.Clone(c.nodes), slices.Clone(c.motes)
	return &c
}

func (m *naive) slot(id biota.ID) *naiveSlot {
	return &m.slots[plan.ID(id).Number()][plan.ID(id).Slot()]
}

func (m *naive) find(id biota.ID) *naiveSlot {
	p := plan.ID(id)
	if slots := m.slots[p.Number()]; int(p.Slot()) < len(slots) {
		if s := &slots[p.Slot()]; s.life == alive && s.gen == p.Gen() {
			return s
		}
	}
	return nil
}

func (m *naive) ids(state life, types ...int) (ids []biota.ID) {
	for _, typ := range types {
		for i, s := range m.slots[typ] {
			if s.life == state {
				ids = append(ids, biota.ID(plan.MakeID(typ, uint32(i), s.gen)))
			}
		}
	}
	return ids
}

func (m *naive) create(typ int, v naiveSlot) biota.ID {
	i := slices.IndexFunc(m.slots[typ], func(s naiveSlot) bool { return s.life == free })
	if i < 0 {
		i, m.slots[typ] = len(m.slots[typ]), append(m.slots[typ], naiveSlot{})
	}
	v.gen, v.life = m.slots[typ][i].gen+1, alive
	m.slots[typ][i] = v
	id := biota.ID(plan.MakeID(typ, uint32(i), v.gen))
	if typ == nodeType {
		m.ledger.Born = append(m.ledger.Born, id)
	}
	return id
}

func (m *naive) destroy(id biota.ID) {
	if s := m.find(id); s != nil {
		s.life = destroyed
	}
}

func (m *naive) pending() bool { return m.ids(destroyed, moteType, nodeType) != nil }

func (m *naive) counts() map[biota.ID]int {
	counts := map[biota.ID]int{}
	for _, id := range m.ids(alive, moteType, nodeType) {
		if m.slot(id).worldOwned {
			counts[id]++
		}
	}
	for _, owner := range append(m.ids(alive, nodeType), m.ids(destroyed, nodeType)...) {
		for _, id := range m.slot(owner).node.owned() {
			if m.find(id) != nil {
				counts[id]++
			}
		}
	}
	return counts
}

func (m *naive) sweep() {
	for {
		counts := m.counts()
		for _, id := range m.ids(alive, moteType, nodeType) {
			if counts[id] == 0 {
				m.destroy(id)
			}
		}
		wave := m.ids(destroyed, moteType, nodeType)
		if wave == nil {
			break
		}
		for _, id := range wave {
			if plan.ID(id).Number() == nodeType {
				m.onDestroy(id)
			}
		}
		for _, id := range wave {
			m.slot(id).life = released
		}
	}
	for _, id := range m.ids(released, moteType, nodeType) {
		*m.slot(id) = naiveSlot{gen: m.slot(id).gen}
	}
}

func (m *naive) onDestroy(id biota.ID) {
	m.ledger.Died = append(m.ledger.Died, id)
	switch n := &m.slot(id).node; n.Val % 5 {
	case 1:
		m.destroy(n.Peer.ID())
	case 2:
		if heir := m.find(n.Peer.ID()); heir != nil {
			heir.node.Mote, n.Mote = n.Mote, biota.Own[Mote]{}
		}
	case 3:
		m.create(moteType, naiveSlot{worldOwned: true, mote: Mote{A: 3}})
	}
}

// reach returns what the given objects own, at any distance.
func (m *naive) reach(from ...biota.ID) map[biota.ID]bool {
	reached := map[biota.ID]bool{}
	for ; len(from) > 0; from = from[1:] {
		for _, id := range m.slot(from[0]).node.owned() {
			if m.find(id) != nil && !reached[id] {
				reached[id], from = true, append(from, id)
			}
		}
	}
	return reached
}

// leaks returns the objects that own themselves and that the world does not reach.
func (m *naive) leaks() (ids []biota.ID) {
	roots := slices.DeleteFunc(m.ids(alive, nodeType), func(id biota.ID) bool { return !m.slot(id).worldOwned })
	kept := m.reach(roots...)
	for _, id := range m.ids(alive, nodeType) {
		if !m.slot(id).worldOwned && !kept[id] && m.reach(id)[id] {
			ids = append(ids, id)
		}
	}
	return ids
}
