package rollback_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/transport/simnet"
)

func TestStatsMeasureTheLink(t *testing.T) {
	p := playing(t, 2, simnet.Link{Delay: 95 * time.Millisecond, Loss: 0.2})
	p.run(15 * time.Second)
	s := p.machines[0].Stats()
	peer := s.Peers[0]
	// A packet waits for the next frame at each end.
	if peer.RoundTrip < 190*time.Millisecond || peer.RoundTrip > 190*time.Millisecond+2*p.frame {
		t.Errorf("the round trip is %v", peer.RoundTrip)
	}
	lead := float64(p.machines[0].World().Tick()) - float64(p.machines[1].World().Tick())
	if math.Abs(peer.Loss-0.2) > 0.05 || math.Abs(peer.Lead-lead) > 1.5 || !peer.Up || peer.Addr != "p1" || !slices.Equal(peer.Players, []int{1}) {
		t.Errorf("the link has %+v", peer)
	}
	if sent := s.BytesSent + p.machines[1].Stats().BytesSent; sent != p.net.Stats().Bytes {
		t.Errorf("the peers sent %d bytes and the network carried %d", sent, p.net.Stats().Bytes)
	}
	if s.Depth < 3 || s.MaxDepth > 8 || s.Resimulated < 3*s.Rollbacks {
		t.Errorf("the rollbacks are %+v", s)
	}
	if rate := peer.BytesSent / 15; rate > 4000 {
		t.Errorf("it sent %d bytes a second", rate)
	}
}
