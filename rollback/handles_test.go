package rollback_test

import (
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// Order has each kind of handle, and some deep in arrays and structs.
type Order struct {
	Build bool
	Scrap biota.Ref[Ship]
	ID    biota.ID
	Own   biota.Own[Ship]
	Group [2]struct {
		Any    [1]biota.Any[any]
		AnyOwn biota.AnyOwn[any]
	}
}

// naming returns an order with the same handle in every place.
func naming(ship biota.Ref[Ship]) (o Order) {
	o.Scrap, o.ID = ship, ship.ID()
	o.Own = bridge.Handle[biota.Own[Ship]](store.ID(o.ID))
	for i := range o.Group {
		o.Group[i].Any[0] = bridge.Handle[biota.Any[any]](store.ID(o.ID))
		o.Group[i].AnyOwn = bridge.Handle[biota.AnyOwn[any]](store.ID(o.ID))
	}
	return o
}

var shipyard = sim.Game[Order]{Name: "shipyard", Schema: arena.Schema, Step: func(w *biota.World, inputs []sim.Input[Order]) {
	for player, in := range inputs {
		if in.Value.Build {
			biota.Singleton[Board](w).Write(w).Ships[player] = biota.Create(w, Ship{Player: int32(player)})
		}
		in.Value.Scrap.Destroy(w)
	}
}}

func shipOf(w *biota.World, player int) biota.Ref[Ship] {
	return biota.Singleton[Board](w).Read(w).Ships[player]
}

// buildAndScrap has both players build in one tick. Player 1 then scraps the ship that it
// sees as its own, once, in the first tick of the frame that comes wait frames after it
// shows. It returns whose ships are left, and the orders of player 1 that had a handle.
func buildAndScrap(t *testing.T, link simnet.Link, wait int, opts ...rollback.Option) (left []int, orders []Order) {
	network := simnet.New(1)
	network.SetLink(link)
	var sessions [2]*rollback.Session[Order]
	for p := range sessions {
		match := rollback.Match{Players: 2, Local: []int{p}, Transport: network.Join(address(p)), Peers: []transport.Addr{address(1 - p)}, Key: testKey()}
		var err error
		sessions[p], err = rollback.New(shipyard, match, append(opts, rollback.Delay(0), rollback.StopAt(60),
			rollback.OnConfirm(func(_ uint64, inputs []sim.Input[Order]) {
				if in := inputs[1].Value; p == 0 && !in.Build && in != (Order{}) {
					orders = append(orders, in)
				}
			}))...)
		if err != nil {
			t.Fatal(err)
		}
	}
	var clicked biota.Ref[Ship]
	for frame := 0; min(sessions[0].Confirmed(), sessions[1].Confirmed()) < 60; frame++ {
		network.Advance(time.Second / 60)
		for p, s := range sessions {
			w := s.World()
			if p == 1 && shipOf(w, 1).Alive(w) {
				if wait--; wait == -1 {
					clicked = shipOf(w, 1)
				}
			}
			err := s.Update(time.Unix(1, 0).Add(time.Duration(frame)*time.Second/60), func(int) (o Order) {
				if p == 1 {
					o, clicked = naming(clicked), biota.Ref[Ship]{}
				}
				o.Build = w.Tick() == 20
				return o
			})
			if err != nil || frame > 1000 {
				t.Fatalf("in frame %d: %v", frame, err)
			}
		}
	}
	w := sessions[0].World()
	for player := range 2 {
		if shipOf(w, player).Alive(w) {
			left = append(left, player)
		}
	}
	if len(orders) > 0 && orders[0] != naming(orders[0].Scrap) {
		t.Errorf("only some handles were cleared: %+v", orders[0])
	}
	return left, orders
}

// Each wait puts the click at another point between the guess and its correction. With
// no delay on the link, the Update that takes the click also rolls back and confirms.
func TestScrappingANewUnitTakesThatUnitOrNone(t *testing.T) {
	for _, delay := range []time.Duration{0, 20 * time.Millisecond, 60 * time.Millisecond} {
		wrongWithout, scrapped, spared := 0, 0, 0
		for wait := range 16 {
			if left, _ := buildAndScrap(t, oneWay(delay), wait); !slices.Contains(left, 0) {
				wrongWithout++
			}
			switch left, orders := buildAndScrap(t, oneWay(delay), wait, rollback.SafeHandles()); {
			case slices.Equal(left, []int{0}) && len(orders) == 1:
				scrapped++
			case len(left) == 2 && len(orders) == 0 && scrapped == 0:
				spared++
			default:
				t.Errorf("with a delay of %v and a wait of %d, the ships of %v are left after %+v", delay, wait, left, orders)
			}
		}
		if wrongWithout == 0 && delay > 0 || spared == 0 || scrapped == 0 {
			t.Errorf("with a delay of %v, %d went wrong without the option, and with it %d were spared and %d scrapped", delay, wrongWithout, spared, scrapped)
		}
	}
}

func TestSafeHandlesGoesByTheTickConfirmedBeforeTheUpdate(t *testing.T) {
	var named []bool
	s, err := rollback.New(shipyard, rollback.Match{Players: 1, Local: []int{0}}, rollback.SafeHandles(), rollback.Delay(0),
		rollback.OnConfirm(func(_ uint64, inputs []sim.Input[Order]) { named = append(named, inputs[0].Value.ID != 0) }))
	if err != nil {
		t.Fatal(err)
	}
	w := s.World()
	for frame := range 4 { // the first runs no tick, and each of the others runs four
		err := s.Update(time.Unix(1, 0).Add(time.Duration(frame)*4*time.Second/59), func(int) Order {
			return Order{Build: w.Tick() == 0, ID: shipOf(w, 0).ID(), Scrap: map[uint64]biota.Ref[Ship]{5: shipOf(w, 0)}[w.Tick()]}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	// The ship is built in the first four ticks, and scrapped in the next four.
	if want := []bool{4: true, true, true, true, 11: false}; !slices.Equal(named, want) || w.Stats().Snapshots > 2 {
		t.Errorf("its handle was kept in %v, and %d snapshots are left", named, w.Stats().Snapshots)
	}
}
