package replica

// What a client forgets after a window, the server must no longer build on. The simulation's
// runs are too short for most of that.

import (
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

const overAWindow = 5 * time.Second

func TestAnObjectThatHasRestedForLongKeepsItsBaseline(t *testing.T) {
	r := newRig(t)
	r.net.SetLink(simnet.Link{Delay: 300 * time.Millisecond}) // so that many states name it
	p, ref := r.join("ann"), biota.Create(r.world(), thing{SeenBy: everyone})
	r.run(overAWindow)
	before := p.Stats().Dropped
	for range 10 {
		ref.Write(r.world()).Name += "x"
		r.tick()
		r.tick()
	}
	r.settle(p)
	equal(t, p.Stats().Dropped, before)
}

func TestAVeryLatePacketDoesNotBringAnObjectBack(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	r.settle(p)
	var late []byte
	r.wire.onSend = func(_ transport.Addr, packet []byte) bool {
		late = slices.Clone(packet)
		return false
	}
	ref := biota.Create(r.world(), thing{SeenBy: everyone})
	r.tick()
	r.wire.onSend = nil
	ref.Destroy(r.world())
	r.run(overAWindow)
	must(t, r.wire.Send(p.addr, late))
	r.settle(p)
}

func TestAnObjectReturnsWholeIfItsGoingWasNeverAcknowledged(t *testing.T) {
	r := newRig(t, func(r *rig) { r.config.Timeout = time.Minute })
	p := r.join("ann")
	r.settle(p)
	ref, came := biota.Create(r.world(), thing{SeenBy: everyone}), false
	p.wire.onSend = func(transport.Addr, []byte) bool {
		came = came || ref.Alive(p.World())
		return !came || ref.Alive(p.World())
	}
	r.tick()
	r.tick()
	ref.Write(r.world()).SeenBy = 0 // before its coming is acknowledged
	r.run(overAWindow)
	equal(t, came, true)
	ref.Write(r.world()).SeenBy, p.wire.onSend = everyone, nil
	r.settle(p)
}
