//go:build !js

package rtc

import (
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/signal"
)

// record returns the signalling that c is about to receive, and leaves it for c's peers to handle.
func record(c *Conn) (packets [][]byte) {
	for from, packet, ok := c.relay.Receive(); ok; from, packet, ok = c.relay.Receive() {
		if p := c.peer(from); p != nil && signal.Is(packet) {
			packets = append(packets, slices.Clone(packet))
			offer(p.signals, slices.Clone(packet))
		}
	}
	return packets
}

// recorder is a member whose signalling the relay keeps.
type recorder struct {
	*Conn
	packets [][]byte
}

func (r *recorder) Receive() (transport.Addr, []byte, bool) {
	r.packets = append(r.packets, record(r.Conn)...)
	return r.receiveDirect()
}

func TestReplayedSignallingNeitherEndsNorStartsAConnection(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a, b := &recorder{Conn: r.join("a")}, r.join("b")
		play(2*time.Second, a, b)
		old := a.packets
		if len(old) < 3 {
			t.Fatalf("%d messages were recorded", len(old))
		}
		replay := func(from member, wantChannels int) {
			t.Helper()
			for _, packet := range old {
				offer(a.peer("b").signals, packet)
				play(time.Second, a, from)
			}
			if made, _ := r.seen(); made != wantChannels {
				t.Errorf("%d channels have been made, want %d", made, wantChannels)
			}
		}
		replay(b, 2)

		b.Close()
		impostor := r.dial("b")
		play(5*time.Second, a, impostor)
		replay(impostor, 2)

		b = r.join("b")
		play(2*time.Second, a, b)
		replay(b, 4)
		expectPath(t, a.Conn, b, Direct)
	})
}
