package replica

// Situations that other libraries get wrong.

import (
	"math"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport/simnet"
)

// withThing returns a room with one client, which holds one thing.
func withThing(t *testing.T, change ...func(*rig)) (*rig, *player, biota.Ref[thing]) {
	r := newRig(t, change...)
	p, ref := r.join("ann"), biota.Create(r.world(), thing{SeenBy: everyone, Name: "A", Own: "mine"})
	r.settle(p)
	return r, p, ref
}

func TestAChangeWhosePacketIsLostArrivesAllTheSame(t *testing.T) {
	r, p, ref := withThing(t)
	sends := 0
	r.watch(p, func(s *wire.State, _ []byte) bool {
		if len(s.Objects) > 0 {
			sends++
		}
		return len(s.Objects) == 0 || sends > 1
	})
	ref.Write(r.world()).Name = "B"
	r.run(300 * time.Millisecond)
	equal(t, ref.Read(p.World()).Name, "B")
	r.run(time.Second)
	equal(t, sends, 2)
}

func TestAFieldThatGoesBackWhileAcknowledgementsAreLostEndsRight(t *testing.T) {
	r, p, ref := withThing(t)
	r.net.Cut(p.addr, "server")
	for _, name := range []string{"B", "A"} {
		ref.Write(r.world()).Name, ref.Write(r.world()).On = name, name == "B"
		r.run(200 * time.Millisecond)
		equal(t, ref.Read(p.World()).Name, name)
	}
	r.net.HealAll()
	r.settle(p)
}

func TestAnAcknowledgementInTheQueuePreventsASecondSend(t *testing.T) {
	r, p, ref := withThing(t)
	sends := 0
	r.watch(p, func(s *wire.State, _ []byte) bool {
		sends += min(len(s.Objects), 1)
		return true
	})
	ref.Write(r.world()).Name = "B"
	r.tick()
	r.stalled = true
	r.run(2 * time.Second)
	r.stalled = false
	r.run(2 * time.Second)
	equal(t, sends, 1)
}

func TestAnObjectThatReturnsOrComesUnderControlHasItsPresentValues(t *testing.T) {
	r, p, ref := withThing(t)
	ref.Write(r.world()).SeenBy = 0
	r.settle(p)
	equal(t, ref.Alive(p.World()), false)
	*ref.Write(r.world()) = thing{SeenBy: everyone, Name: "B", Own: "still mine", Heading: 14}
	r.settle(p)
	for _, c := range []struct {
		heldBy  uint64
		own     string
		heading uint16
	}{{0, "", 10}, {1, "still mine", 14}, {0, "", 10}} {
		ref.Write(r.world()).HeldBy = c.heldBy
		r.settle(p)
		got := ref.Read(p.World())
		equal(t, got.Name+got.Own, "B"+c.own)
		equal(t, got.Heading, c.heading)
	}
}

func TestASlotIsReusedWhileAPacketAboutItsLastObjectIsOnItsWay(t *testing.T) {
	for _, reuse := range []bool{true, false} {
		r, p, old := withThing(t)
		r.net.SetRoute("server", p.addr, simnet.Link{Delay: 600 * time.Millisecond})
		old.Write(r.world()).Name = "late"
		r.tick()
		r.net.ResetRoute("server", p.addr)
		old.Destroy(r.world())
		r.world().Sweep()
		fresh := biota.Create(r.world(), thing{SeenBy: map[bool]uint64{true: everyone}[reuse], Name: "new", Friend: old})
		equal(t, fresh.ID(), old.ID()+1)
		r.run(200 * time.Millisecond)
		r.eachFrame = func() {
			equal(t, old.Alive(p.World()), false)
			equal(t, fresh.Alive(p.World()), reuse)
		}
		r.settle(p)
	}
}

func TestAPredictedBulletIsReplacedWithNoGapDoubleOrJump(t *testing.T) {
	for _, delay := range []time.Duration{0, 20, 250} {
		r := newRig(t)
		r.net.SetLink(simnet.Link{Delay: delay * time.Millisecond})
		p := r.join("ann")
		r.run(2 * time.Second)
		firedAt, handles := p.serial+1, map[biota.Ref[actor]]bool{}
		r.eachFrame = func() {
			age, bullets := int(p.serial)-int(firedAt), bulletsOf(p.World(), 0)
			if flying := age >= 0 && age < bulletLife; flying != (len(bullets) == 1) || len(bullets) > 1 {
				t.Fatalf("%d ms away, %d ticks after the shot, there are %d bullets", delay, age, len(bullets))
			}
			for _, b := range bullets {
				handles[b] = true
				equal(t, b.Read(p.World()).X, float64(age*bulletSpeed))
			}
		}
		p.pad.Fire = true
		r.run(2 * time.Second)
		equal(t, len(handles), 2)
	}
}

// The server repeats an input that is missing, and so may fire before the client has.
func TestABulletThatTheClientDidNotPredictIsNoDouble(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	r.run(2 * time.Second)
	p.pad.Fire = true
	r.waitFor("a shot", func() bool { return !p.pad.Fire })
	p.every = 200 * time.Millisecond
	r.eachFrame = func() { equal(t, len(bulletsOf(p.World(), 0)), p.actor().Flying) }
	r.waitFor("a second bullet", func() bool { return p.actor().Flying > 1 })
	p.every = 0
	r.settle(p)
}

func TestAControlledObjectIsNeverCorrectedOnACleanLink(t *testing.T) {
	r := newRig(t)
	p, other := r.join("ann"), r.join("bob")
	r.run(2 * time.Second)
	for _, walk := range []int8{1, -2, 0, 5} {
		p.pad.Walk = walk
		r.run(time.Second)
	}
	p.pad.Walk = 0
	r.settle(other)
	equal(t, p.Stats().Corrections, 0)
	exact, seen := playerIn(r.world(), 0).Read(r.world()).X, playerIn(r.world(), 0).Read(other.World()).X
	if equal(t, p.actor().X, exact); seen == exact || math.Abs(seen-exact) > 0.005 {
		t.Errorf("another client has %v for %v", seen, exact)
	}
}

// A hidden tab's timers fire once a second. A tab that gets no turn at all needs a longer Timeout.
func TestAHiddenTabResumesInItsSeat(t *testing.T) {
	for every, timeout := range map[time.Duration]time.Duration{time.Second: 0, 30 * time.Second: time.Minute} {
		r, p, ref := withThing(t, func(r *rig) { r.config.Timeout = timeout })
		self := playerIn(r.world(), 0)
		p.every = every
		r.eachFrame = func() { ref.Write(r.world()).Exact++ }
		r.run(30 * time.Second)
		p.every, r.eachFrame = 0, nil
		r.run(3 * time.Second)
		equal(t, differenceFromView(r.world(), 0, p.World()), "")
		equal(t, playerIn(p.World(), 0), self)
		if lag := int64(r.world().Tick() - p.Drawn()); p.err != nil || p.Stats().Predicted > 10 || lag < 0 || lag > 10 {
			t.Errorf("it predicts %d ticks and draws %d behind, with the error %v", p.Stats().Predicted, lag, p.err)
		}
	}
}

func TestAClientAtTwiceTheTickRateMovesNoFaster(t *testing.T) {
	r := newRig(t)
	p := r.dial(r.game, ClientConfig{Token: r.tokenFor("cheat")})
	p.speed, p.pad.Walk = 2, 3
	r.waitFor("a seat", p.isIn)
	start := r.world().Tick()
	r.run(5 * time.Second)
	ticks := float64(r.world().Tick() - start)
	if x := playerIn(r.world(), 0).Read(r.world()).X; x > ticks || x < ticks-10 || float64(p.serial) < 1.4*ticks {
		t.Errorf("it sent %d inputs, and walked %v in %v ticks", p.serial, x, ticks)
	}
}
