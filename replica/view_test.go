package replica

// What clients get, and what that costs.

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

func budget(bytesPerSecond int) func(*rig) { return func(r *rig) { r.config.Budget = bytesPerSecond } }

func TestOwnedObjectsAreShownAndControlledAsTheirOwnersAre(t *testing.T) {
	r := newRig(t)
	ann, bob, w := r.join("ann"), r.join("bob"), r.world()
	prize := biota.CreateOwned(w, item{Name: "prize", Worth: 9})
	biota.Singleton[weather](w).Write(w).Prize = prize
	r.settle(ann)
	r.settle(bob)
	a := playerIn(w, 0).Read(w)
	equal(t, a.Hat.Read(ann.World()).Worth, 1)
	equal(t, a.Bag.Read(ann.World()).Worth, 2)
	equal(t, *a.Hat.Read(bob.World()), item{Name: "hat"})
	equal(t, a.Bag.Alive(bob.World()), false)
	equal(t, *prize.Read(bob.World()), item{Name: "prize"})
	equal(t, biota.Singleton[weather](bob.World()).Read(bob.World()).Plan, "")
}

func TestWithoutVisibleAllIsShownAndNothingControlled(t *testing.T) {
	r := newRig(t, func(r *rig) { r.game.Visible, r.game.Predict = nil, nil })
	p, w := r.join("ann"), r.world()
	ref := biota.Create(w, thing{Name: "hidden", Own: "private"})
	r.run(time.Second)
	equal(t, p.World().Len(), w.Len())
	equal(t, ref.Read(p.World()).Name+ref.Read(p.World()).Own, "hidden")
	equal(t, p.actor().Bag.IsNil(), true)
	ref.Destroy(w)
	r.run(time.Second)
	equal(t, ref.Alive(p.World()), false)
}

// Numbers are packed as bits, where no search would find them. So two rooms that differ only in their
// secrets must send the very same bytes.
func TestPacketsHoldNoPlantedSecret(t *testing.T) {
	record := func(secret string, number int) (bodies [][]byte) {
		r := newRig(t)
		p := r.join("ann")
		r.watch(p, func(_ *wire.State, body []byte) bool {
			bodies = append(bodies, body)
			return true
		})
		other, w := r.join("bob"), r.world()
		w.Reseed(uint64(number))
		shown, hidden := biota.Create(w, thing{}), biota.Create(w, thing{})
		for i := range 30 {
			text, n := fmt.Sprint(secret, i*number), note{Text: "in the open"}
			n.Secret, n.Own = text, text
			s := thing{
				SeenBy: 1 | uint64(number)<<1, Priority: 1, Secret: text, Own: text, Friend: hidden, Bytes: make([]byte, 100*i),
				Notes: []note{n}, ByName: map[string]note{"a": n}, Chain: &chain{Next: &chain{Note: n}}, Extra: []any{n, &n}[i%2],
				Stash: []biota.Own[item]{biota.CreateOwned(w, item{Name: text})},
			}
			s.Cells.Push(cell{1, uint16(i * number), number%2 == 0})
			s.Scores.Set(1, cell{1, uint16(i * number), number%2 == 0})
			*shown.Write(w), *hidden.Write(w) = s, thing{SeenBy: 2, Name: text, Big: w.Rand().Uint64()}
			biota.Singleton[weather](w).Write(w).Plan, playerIn(w, 0).Write(w).Cheat = text, text
			playerIn(w, 1).Read(w).Hat.Write(w).Worth = i * number
			other.pad.Aim, other.serial = []biota.Ref[thing]{shown, hidden}[number%2], uint32(i*number)
			must(t, r.server.Send(0, n))
			r.run(100 * time.Millisecond)
		}
		return bodies
	}
	one, another := record("SECRET", 1), record("SECRET and longer", 1234)
	if all := bytes.Join(one, nil); bytes.Contains(all, []byte("SECRET")) || bytes.Contains(all, []byte("bag of bob")) || !bytes.Contains(all, []byte("in the open")) {
		t.Errorf("the packets hold %q", all)
	}
	if !slices.EqualFunc(one, another, bytes.Equal) {
		t.Error("the packets depend on what is hidden")
	}
}

func TestAHandleToAHiddenObjectLeadsToItAndToNothingElse(t *testing.T) {
	r := newRig(t, func(r *rig) {
		r.game.Predict = func(w *biota.World, _ int, _ pad) {
			biota.Create(w, thing{Name: "predicted"})
			for ref := range biota.All[thing](w).Read() {
				if ref.Read(w).Name == "pooled" {
					ref.Recycle(w)
				}
			}
		}
	})
	p, w := r.join("ann"), r.world()
	hidden, pooled := biota.Create(w, thing{Name: "hidden"}), biota.Create(w, thing{SeenBy: everyone, Name: "pooled"})
	holder := biota.Create(w, thing{SeenBy: everyone, Friend: hidden})
	r.run(time.Second)
	equal(t, holder.Read(p.World()).Friend, hidden)
	equal(t, hidden.Alive(p.World()), false)
	for ref := range biota.All[thing](p.World()).Read() {
		equal(t, plan.ID(ref.ID()).Gen() > wire.PredictedAbove, ref != holder)
	}
	equal(t, pooled.Alive(p.World()), false)
	hidden.Write(w).SeenBy = everyone
	r.run(time.Second)
	equal(t, holder.Read(p.World()).Friend.Read(p.World()).Name, "hidden")
}

func TestAServerNeverHandsOutTheGenerationsOfPredictions(t *testing.T) {
	w, err := biota.NewWorld(schema)
	must(t, err)
	number := bridge.Table(biota.All[thing](w)).Decl().Number
	must(t, bridge.Store(w).PutSlots("test", func(p store.Putter) {
		p.Put(number, 0, wire.PredictedAbove|store.Dead, nil)
		p.Put(number, 1, wire.PredictedAbove-2|store.WorldOwned, nil)
		p.Put(number, 2, wire.PredictedAbove-2|store.WorldOwned, nil)
	}))
	r := newRig(t, func(r *rig) { r.config.World = w })
	pooled := bridge.Handle[biota.Ref[thing]](plan.MakeID(number, 1, wire.PredictedAbove-2))
	reused := bridge.Handle[biota.Ref[thing]](plan.MakeID(number, 2, wire.PredictedAbove-2))
	for range 5 {
		reused.Destroy(w)
		r.tick()
		pooled, reused = pooled.Recycle(w), biota.Create(w, thing{})
		if !pooled.Alive(w) || max(plan.ID(pooled.ID()).Gen(), plan.ID(reused.ID()).Gen()) > wire.PredictedAbove {
			t.Fatalf("it has handed out %v and %v", pooled, reused)
		}
	}
	r.tick()
	must(t, bridge.Store(w).Validate())
}

func TestHandlesFromAClientAreNilUnlessItSeesTheirObjects(t *testing.T) {
	r, p, shown := withThing(t, recordInputs)
	hidden := biota.Create(r.world(), thing{})
	wrongType := bridge.Handle[biota.Ref[thing]](store.ID(playerIn(r.world(), 0).ID()))
	p.codec.filter.walker.Visit = func(*plan.Type, *plan.ID) *plan.Fault { return nil } // as a cheat would
	for sent, want := range map[biota.Ref[thing]]biota.Ref[thing]{shown: shown, hidden: {}, wrongType: {}} {
		p.pad.Aim = sent
		must(t, p.Send(&note{About: sent, Secret: "set by a client"}))
		r.run(time.Second)
		equal(t, r.inputs[len(r.inputs)-1][0].Value.Aim, want)
		equal(t, *r.messages[len(r.messages)-1].Value.(*note), note{About: want})
	}
}

func TestOnlyOnLoadRunsForWhatComesAndGoes(t *testing.T) {
	setups, counts := 0, new(hooks)
	r := newRig(t, func(r *rig) { r.game.Setup = func(*biota.World, int) { setups++ } })
	given, err := biota.NewWorld(schema, biota.Checked())
	must(t, err)
	biota.Create(given, thing{Name: "from before"})
	biota.SetService(given, counts)
	p := r.dial(r.game, ClientConfig{Token: r.tokenFor("ann"), World: given})
	r.waitFor("a seat", p.isIn)
	ref := biota.Create(r.world(), thing{SeenBy: everyone})
	r.settle(p)
	equal(t, p.World(), given)
	equal(t, ref.Read(given).loads, 1)
	ref.Write(r.world()).Small++
	r.settle(p)
	ref.Write(r.world()).Secret = "no change to a client"
	r.settle(p)
	equal(t, ref.Read(given).loads, 2)
	ref.Destroy(r.world())
	r.settle(p)
	equal(t, *counts, hooks{})
	equal(t, setups, 1)
}

func TestOnlyTheServerTakesAwayWhatAClientHas(t *testing.T) {
	r := newRig(t, func(r *rig) {
		r.game.Predict = func(w *biota.World, seat int, _ pad) { playerIn(w, seat).Write(w).Hat = biota.Own[item]{} }
	})
	p := r.join("ann")
	r.run(time.Second)
	equal(t, p.actor().Hat.IsNil(), true)
	equal(t, playerIn(r.world(), 0).Read(r.world()).Hat.Alive(p.World()), true)
}

func TestChangesListWhatCameAndWent(t *testing.T) {
	r := newRig(t)
	p := r.dial(r.game, ClientConfig{Token: r.tokenFor("ann")})
	known, changes := map[biota.ID]bool{}, 0
	r.eachFrame = func() {
		for _, c := range p.Changes() {
			equal(t, known[c.ID], c.Kind == biota.Destroyed)
			if changes++; c.Kind == biota.Destroyed {
				delete(known, c.ID)
			} else {
				known[c.ID] = true
			}
		}
		equal(t, len(known), p.World().Len())
		for ref := range biota.All[actor](p.World()).Read() {
			equal(t, known[ref.ID()], true)
		}
	}
	for range 10 {
		p.pad.Fire = true
		r.run(70 * time.Millisecond)
	}
	r.settle(p)
	if changes < 20 {
		t.Errorf("there were %d changes", changes)
	}
}

func TestLargeObjectsArriveWholeAndThenByTheirChanges(t *testing.T) {
	for _, heldBy := range []uint64{0, everyone} {
		r, p, ref := withThing(t)
		r.net.SetLink(simnet.Link{Delay: 50 * time.Millisecond, Loss: 0.2})
		big := thing{SeenBy: everyone, HeldBy: heldBy, Bytes: make([]byte, 20_000), Land: biota.NewGrid[uint16](100, 100), ByName: map[string]note{}}
		for i := range 10_000 {
			big.Bytes[i], big.ByName[fmt.Sprint(i%500)] = byte(i), note{Text: "text"}
			big.Land.Set(i%100, i/100, uint16(i))
			big.Scores.Set(int32(i%500), cell{Kind: 1})
		}
		*ref.Write(r.world()) = big
		r.eachFrame = func() { equal(t, len(ref.Read(p.World()).Bytes) > 0, !ref.Read(p.World()).Land.Bounds().Empty()) }
		r.settle(p)
		r.net.SetLink(simnet.Link{Delay: 50 * time.Millisecond})
		r.run(time.Second)
		quiet := r.bytesTo(p, func() { r.run(time.Second) })
		v := ref.Write(r.world())
		v.Bytes, v.ByName["7"] = append(v.Bytes[3:], 1), note{Text: "changed"}
		v.Land.Set(50, 50, 1)
		v.Scores.Delete(3)
		if cost := r.bytesTo(p, func() { r.run(time.Second) }) - quiet; cost > 400 {
			t.Errorf("four small changes cost %d bytes", cost)
		}
		equal(t, differenceFromView(r.world(), 0, p.World()), "")
	}
}

func TestNoObjectWaitsForAnothersLostPackets(t *testing.T) {
	r, p, small := withThing(t)
	r.watch(p, func(s *wire.State, _ []byte) bool { return s.Chunk.Index != 1 })
	big := biota.Create(r.world(), thing{SeenBy: everyone, Name: strings.Repeat("x", 5000)})
	for i := range int8(5) {
		small.Write(r.world()).Small = i
		r.run(400 * time.Millisecond)
		equal(t, small.Read(p.World()).Small, i)
	}
	equal(t, big.Alive(p.World()), false)
}

func TestAQuietTickCostsAtMost100Bytes(t *testing.T) {
	r, p, _ := withThing(t)
	for range 500 {
		biota.Create(r.world(), thing{SeenBy: everyone})
	}
	r.settle(p)
	for range 10 {
		if cost := r.bytesTo(p, r.tick); cost == 0 || cost > 100 {
			t.Errorf("a tick cost %d bytes", cost)
		}
	}
}

func TestShortBytesGoByPriorityAndNothingStarves(t *testing.T) {
	const limit = 6000
	r := newRig(t, budget(limit))
	p, w := r.join("ann"), r.world()
	var things []biota.Ref[thing]
	for i := range 60 {
		things = append(things, biota.Create(w, thing{SeenBy: everyone, Priority: 1 + 9*(i%2)}))
	}
	// Each of these could take the whole budget by itself.
	held, big := biota.Create(w, thing{HeldBy: 1}), biota.Create(w, thing{SeenBy: everyone, Name: strings.Repeat("x", 3000)})
	r.eachFrame = func() {
		for _, ref := range things {
			ref.Write(w).Big = w.Rand().Uint64()
		}
		held.Write(w).Name = strings.Repeat(fmt.Sprint(w.Tick()), 200)
		_ = r.server.Send(0, note{Text: strings.Repeat("m", 300)})
	}
	const seconds = 20
	if cost := r.bytesTo(p, func() { r.run(seconds * time.Second) }); cost > limit*seconds+3*1200 || cost < limit*seconds*9/10 {
		t.Errorf("it sent %d bytes a second, on a budget of %d", cost/seconds, limit)
	}
	var loads [2]int
	for i, ref := range things {
		if loads[i%2] += ref.Read(p.World()).loads; ref.Read(p.World()).loads < 5 {
			t.Errorf("thing %d came %d times", i, ref.Read(p.World()).loads)
		}
	}
	if loads[1] < 5*loads[0] || held.Read(p.World()).loads < 20 || len(p.messages) < 50 || !big.Alive(p.World()) {
		t.Errorf("by priority %v came, with %d of the controlled one and %d messages", loads, held.Read(p.World()).loads, len(p.messages))
	}
}

func TestLargeObjectsThatKeepChangingTakeTurnsWhateverTheBudget(t *testing.T) {
	for _, limit := range []int{64_000, 4_000_000} {
		r := newRig(t, budget(limit))
		p, w := r.join("ann"), r.world()
		var things []biota.Ref[thing]
		for range wire.Lanes + 3 {
			things = append(things, biota.Create(w, thing{SeenBy: everyone}))
		}
		r.eachFrame = func() {
			for _, ref := range things {
				ref.Write(w).Name = strings.Repeat(fmt.Sprint(100+w.Tick()), 400)
			}
		}
		r.run(2 * time.Second)
		for i, ref := range things {
			if got := ref.Read(p.World()); got == nil || got.loads < 2 {
				t.Errorf("on a budget of %d, thing %d has not come twice", limit, i)
			}
		}
	}
}

func TestWhatAClientsProgramDestroysComesBack(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	ref := biota.Create(r.world(), thing{SeenBy: everyone})
	r.settle(p)
	r.stalled = true // so that a tick is predicted before any state arrives
	r.run(200 * time.Millisecond)
	ref.Destroy(p.World())
	r.run(200 * time.Millisecond)
	r.stalled = false
	r.settle(p)
}

func TestSmoothMovementCostsAFewBytesAnObject(t *testing.T) {
	r := newRig(t, func(r *rig) {
		r.game.Step = func(w *biota.World, _ []sim.Input[pad]) {
			for _, a := range biota.All[actor](w).Write() {
				a.X += 1.2345
			}
		}
	})
	p := r.join("ann")
	for range 100 {
		biota.Create(r.world(), actor{Seat: 1})
	}
	r.run(time.Second)
	if cost := r.bytesTo(p, r.tick); cost > 60+100*3 {
		t.Errorf("100 moving objects cost %d bytes", cost)
	}
}

func TestAnObjectThatCannotBeSentEndsTheRoomWithItsPath(t *testing.T) {
	for want, spoil := range map[string]func(*thing){
		"Thing.Extra holds a int, which is not registered": func(t *thing) { t.Extra = 3 },
		"Thing.Any holds the handle":                       func(t *thing) { t.Any = 12345 },
		"pointer cycle":                                    func(t *thing) { t.Chain = new(chain); t.Chain.Next = t.Chain },
	} {
		r, _, ref := withThing(t)
		spoil(ref.Write(r.world()))
		wantError(t, r.server.Update(r.now().Add(time.Second)), nil, want)
	}
}
