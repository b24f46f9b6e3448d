package replica

// Inputs, prediction and drawing.

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

func TestOnASteadyLinkEachInputIsUsedOnceInOrder(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		link     simnet.Link
		speed    float64
		tickRate int
		every    time.Duration
	}{
		{simnet.Link{}, 1, 30, 0},
		{simnet.Link{Delay: 150 * ms, Jitter: 20 * ms}, 1.01, 30, 0},
		{simnet.Link{Delay: 150 * ms, Jitter: 20 * ms}, 0.99, 30, 0},
		{simnet.Link{Delay: 40 * ms, Jitter: 60 * ms, Duplicate: 0.1}, 1, 30, 0},
		{simnet.Link{Delay: 25 * ms}, 1, 30, 100 * ms},
		{simnet.Link{Delay: 25 * ms, Jitter: 5 * ms}, 0.995, 128, 0},
		{simnet.Link{Delay: 25 * ms}, 1, 5, 0},
	} {
		r := newRig(t, recordInputs, func(r *rig) { r.config.TickRate = c.tickRate })
		r.net.SetLink(c.link)
		p := r.dial(r.game, ClientConfig{Token: r.tokenFor("ann")})
		p.speed, p.every = c.speed, c.every
		r.waitFor("a seat", func() bool { return len(r.server.Stats().Clients) > 0 })
		r.run(2 * time.Second)
		r.inputs = nil
		r.run(20 * time.Second)
		for i, row := range r.inputs {
			if want := r.inputs[0][0].Value.Serial + uint32(i); row[0].Value.Serial != want || !row[0].Present || row[1].Present {
				t.Errorf("%+v: tick %d has the inputs %v, want number %d", c, i, row, want)
				break
			}
		}
		tick := time.Second / time.Duration(c.tickRate)
		if lag := time.Duration(p.Stats().Predicted) * tick; lag > 2*(c.link.Delay+c.link.Jitter+c.every)+4*max(tick, tickTime) {
			t.Errorf("%+v: it predicts %v ahead", c, lag)
		}
	}
}

func TestAMissingInputIsRepeatedFor250MillisecondsAndDelaysNobody(t *testing.T) {
	r := newRig(t, recordInputs)
	silent, _ := r.join("ann"), r.join("bob")
	silent.pad.Walk = 1
	r.run(2 * time.Second)
	r.inputs = nil
	r.net.Cut(silent.addr, "server")
	r.run(time.Second)
	equal(t, len(r.inputs), 30)
	repeats := 0
	for i, row := range r.inputs[1:] {
		if before := r.inputs[i]; row[0].Value.Walk == 1 && row[0] == before[0] {
			repeats++
		} else {
			equal(t, row[1].Value.Serial, before[1].Value.Serial+1)
		}
	}
	equal(t, repeats, 7)
	equal(t, r.inputs[29][0], sim.Input[pad]{Present: true})
	r.net.HealAll()
	r.run(time.Second)
	equal(t, r.inputs[len(r.inputs)-1][0].Value.Walk, 1)
}

func TestAnInputIsPredictedBeforeUpdateReturnsAndItsEventComesOnce(t *testing.T) {
	r := newRig(t, func(r *rig) {
		step := r.game.Step
		r.game.Step = func(w *biota.World, inputs []sim.Input[pad]) {
			step(w, inputs)
			biota.Emit(w, shot{})
		}
	})
	p := r.join("ann")
	r.run(2 * time.Second)
	var events []shot
	r.eachFrame = func() { events = slices.AppendSeq(events, Events[shot](p.Client)) }
	p.pad = pad{Walk: 3, Fire: true}
	r.waitFor("an input", func() bool { return !p.pad.Fire })
	equal(t, p.actor().X, 1)
	equal(t, playerIn(r.world(), 0).Read(r.world()).X, 0)
	equal(t, len(events), 1)
	want := shot{p.serial}
	r.run(time.Second)
	equal(t, len(events), 1)
	equal(t, events[0], want)
}

// A cooldown that counts ticks then runs out at the same input on both ends.
func TestPredictRunsAtTheTickThatStepWill(t *testing.T) {
	ticks := map[uint32][]uint64{}
	note := func(w *biota.World, _ int, in pad) { ticks[in.Serial] = append(ticks[in.Serial], w.Tick()) }
	r := newRig(t, func(r *rig) {
		r.game.Predict, r.game.Step = note, func(w *biota.World, inputs []sim.Input[pad]) { note(w, 0, inputs[0].Value) }
	})
	r.join("ann")
	r.run(4 * time.Second)
	if runs := ticks[90]; len(runs) < 3 || len(slices.Compact(runs)) != 1 {
		t.Errorf("one input ran at the ticks %v", runs)
	}
}

// drawn returns an actor's X as a client draws it now.
func (r *rig) drawn(p *player, ref biota.Ref[actor]) (x float64) {
	p.Draw(p.clock(r.net.Now()), func() { x = ref.Read(p.World()).X })
	return x
}

func TestOthersAreDrawnSmoothlyAtTheTickThatDrawnGives(t *testing.T) {
	for _, link := range []simnet.Link{{Delay: 50 * time.Millisecond}, {Delay: 50 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.05}} {
		var mover biota.Ref[actor]
		// It moves too fast for its lerp=50 to span the ticks that drawing is behind.
		const speed = 20
		r := newRig(t, func(r *rig) {
			r.game.Setup = func(w *biota.World, _ int) { mover = biota.Create(w, actor{Seat: 1}) }
			r.game.Step = func(w *biota.World, _ []sim.Input[pad]) { mover.Write(w).X = float64(speed * (w.Tick() + 1)) }
		})
		r.net.SetLink(link)
		p := r.join("ann")
		r.run(3 * time.Second)
		last, rough := r.drawn(p, mover), 0
		for range 300 {
			r.step()
			newest, x := mover.Read(p.World()).X, r.drawn(p, mover)
			if math.Abs(x-last-speed/2) > 1 || math.Abs(x/speed-float64(p.Drawn())) > 0.501 {
				rough++
			}
			equal(t, mover.Read(p.World()).X, newest)
			last = x
		}
		if lag := r.world().Tick() - p.Drawn(); rough > int(300*link.Loss) || lag > 7 {
			t.Errorf("%+v: %d frames were rough, and it draws %d ticks behind", link, rough, lag)
		}
	}
}

func TestAStateThatWasOvertakenNeverDrawsAnObjectBack(t *testing.T) {
	var mover biota.Ref[actor]
	r := newRig(t, func(r *rig) {
		r.config.TickRate, r.frame = 240, 2*time.Millisecond
		r.game.Setup = func(w *biota.World, _ int) { mover = biota.Create(w, actor{Seat: 1}) }
		r.game.Step = func(w *biota.World, _ []sim.Input[pad]) { mover.Write(w).X++ }
	})
	r.net.SetLink(simnet.Link{Delay: 50 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.25})
	p := r.join("ann")
	r.run(time.Second)
	for last := r.drawn(p, mover); r.net.Now() < 5*time.Second; r.step() {
		x := r.drawn(p, mover)
		if x < last {
			t.Fatalf("it was drawn at %v, and then at %v", last, x)
		}
		last = x
	}
}

func TestAnObjectThatHasRestedStartsToMoveWhenItDidAndALongJumpIsNotBlended(t *testing.T) {
	r := newRig(t)
	p, ref := r.join("ann"), biota.Create(r.world(), actor{Seat: 1})
	r.run(3 * time.Second)
	for _, to := range []float64{40, 1000} {
		from, between := ref.Read(r.world()).X, 0
		ref.Write(r.world()).X = to
		for at := r.world().Tick() + 1; p.Drawn() < at+2; r.step() {
			if x := r.drawn(p, ref); x != from && x != to {
				between++
				equal(t, p.Drawn() == at || p.Drawn() == at-1, true)
			}
		}
		equal(t, between > 0, to == 40)
		r.run(time.Second)
	}
}

func TestACorrectionIsAppliedAtOnceAndDrawnGradually(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	self := playerIn(r.world(), 0)
	r.run(2 * time.Second)
	self.Write(r.world()).X = 10
	r.waitFor("the correction", func() bool { return p.actor().X == 10 })
	last := 0.0
	for range 60 {
		x := r.drawn(p, self)
		if x < last || x > last+2 {
			t.Fatalf("it is drawn at %v, and then at %v", last, x)
		}
		last = x
		r.step()
	}
	equal(t, last, 10)
	equal(t, p.Stats().Corrections, 1)

	self.Write(r.world()).X = 500 // past its lerp=50
	r.waitFor("the jump", func() bool { return p.actor().X == 500 })
	equal(t, r.drawn(p, self), 500)
}

func TestAControlledObjectIsDrawnBetweenItsTicks(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	p.pad.Walk = 3
	r.run(3 * time.Second)
	self := playerIn(r.world(), 0)
	last := r.drawn(p, self)
	for range 60 {
		r.step()
		x := r.drawn(p, self)
		if math.Abs(x-last-0.5) > 0.15 {
			t.Fatalf("it is drawn at %v, and half a tick later at %v", last, x)
		}
		last = x
	}
}
