package inspect

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/biota/biota"
)

func spellLinks(links []*link) string {
	var words []string
	for _, l := range links {
		words = append(words, strings.TrimSuffix(l.Title+"."+l.Path, "."))
		if l.Skipped > 0 {
			words = append(words, fmt.Sprint("+", l.Skipped))
		}
	}
	return strings.Join(words, " ")
}

func (z *zoo) own(owner biota.Own[Beast], kids ...biota.Own[Beast]) {
	owner.Write(z.w).Kids = append(owner.Read(z.w).Kids, kids...)
}

func (z *zoo) relations(o biota.Own[Beast]) relationsReply {
	return ask[relationsReply](z.client, "relations", "id", name(o.ID()))
}

func TestRelationsSayWhyAnObjectIsAlive(t *testing.T) {
	z := newZoo(t, biota.Checked())
	root := z.add(Beast{Name: "root"}).Own()
	kid, pet, a, b, tail, self, stray := z.addOwned("kid"), z.addOwned("pet"), z.addOwned("a"), z.addOwned("b"), z.addOwned("tail"), z.addOwned("self"), z.addOwned("stray")
	z.own(root, kid)
	z.own(kid, biota.Own[Beast]{}, pet)
	z.own(a, b, pet)
	z.own(b, a, tail)
	z.own(self, self)
	z.add(Beast{Name: "fan", Target: pet.Ref(), Brain: &Chase{[]biota.Ref[Beast]{pet.Ref()}}})
	z.add(Beast{Name: "foe", Grudge: map[biota.Ref[Beast]]Vec{pet.Ref(): {}}})

	for o, want := range map[biota.Own[Beast]]string{
		root: "world: ", pet: "owner: root.Kids[0] kid.Kids[1] pet", a: "cycle: a.Kids[0] b.Kids[0] a",
		tail: "cycle: b.Kids[0] a.Kids[0] b.Kids[1] tail", self: "cycle: self.Kids[0] self", stray: "unowned: ",
	} {
		r := z.relations(o)
		equal(t, o.Read(z.w).Name, r.Why+": "+spellLinks(r.Chain), want)
	}
	r := z.relations(pet)
	equal(t, "the owners", spellLinks(r.Owners.Links), "kid.Kids[1] a.Kids[1]")
	equal(t, "the referrers", spellLinks(r.Referrers.Links), "fan.Target foe.Grudge[Beast#2.1]")
	if stack := r.Owners.Links[0].Stack; !strings.Contains(stack, "relations_test.go") {
		t.Errorf("under Checked an owner's stack is %q", stack)
	}
	var edges []string
	for _, e := range r.Graph.Edges {
		edges = append(edges, r.Graph.Nodes[e.From].Title+map[bool]string{true: "~", false: ">"}[e.Weak]+r.Graph.Nodes[e.To].Title+map[bool]string{true: "!"}[e.Cycle])
	}
	for _, n := range r.Graph.Nodes {
		equal(t, "whether the world owns "+n.Title, n.WorldOwned, slices.Contains([]string{"root", "fan", "foe"}, n.Title))
	}
	slices.Sort(edges)
	equal(t, "the graph", strings.Join(edges, " "), "a>b! a>pet b>a! fan~pet foe~pet kid>pet root>kid")
	equal(t, "a singleton", ask[relationsReply](z.client, "relations", "id", "Level#0.1").Why, "singleton")

	pet.Destroy(z.w)
	r = z.relations(pet)
	equal(t, "once it is destroyed", fmt.Sprint(r.Why, r.Owners.Total, r.Referrers.Total), "dead0 2")
}

func TestLongChainsAndWideOwnersAreCutShort(t *testing.T) {
	z := newZoo(t)
	first := z.addOwned("first")
	last := first
	for range 5000 {
		next := z.addOwned("")
		z.own(last, next)
		last = next
	}
	z.own(last, first)
	for range 100 {
		z.own(first, z.addOwned("leaf"))
	}
	c := ask[cycleList](z.client, "cycles").Cycles[0]
	equal(t, "the ring", fmt.Sprint(c.Size, c.Leaked, len(c.Ring), c.Ring[maxChain/2-1].Skipped), "5001 true 12 4990")
	g := z.relations(first).Graph
	equal(t, "what the graph leaves out", g.Nodes[0].MoreOwned, 101-maxFan)
}

func TestLeaksAgreeWithTheWorlds(t *testing.T) {
	leaks, kept := 0, 0
	for seed := range uint64(6) {
		z := newZoo(t, biota.Seed(seed))
		for range 40 {
			z.churn()
			var got, want []string
			for _, leak := range z.w.Leaks() {
				if leak.ID == leak.Cycle[0] {
					want = append(want, fmt.Sprint(name(leak.ID), " ", len(leak.Cycle)))
				}
			}
			for _, c := range ask[cycleList](z.client, "cycles").Cycles {
				if c.Leaked {
					got = append(got, fmt.Sprint(c.Ring[0].ID, " ", c.Size))
				} else {
					kept++
				}
			}
			if leaks += len(want); !slices.Equal(got, want) {
				t.Fatalf("seed %d, tick %d:\n got %v\nwant %v", seed, z.w.Tick(), got, want)
			}
		}
	}
	if leaks == 0 {
		t.Errorf("the runs made %d leaks and %d other cycles, and so test too little", leaks, kept)
	}
}

func TestCycleThatTheWorldReachesIsNoLeak(t *testing.T) {
	z := newZoo(t)
	root, kid := z.add(Beast{}).Own(), z.addOwned("")
	z.own(root, kid)
	z.own(kid, root)
	list := ask[cycleList](z.client, "cycles")
	equal(t, "cycles and leaks", [2]int{list.Total, list.Leaks}, [2]int{1, 0})
}
