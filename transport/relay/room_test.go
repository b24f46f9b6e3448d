//go:build !js

package relay

import (
	"strings"
	"testing"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/frame"
)

func TestPacketsStayInTheirRoomAndCarryTheSendersName(t *testing.T) {
	r := startRelay(t, Config{})
	longName, longPacket := strings.Repeat("n", frame.MaxName), strings.Repeat("\xff", transport.MaxPacket)
	a, b, stranger := r.join("room", longName), r.join("room", "1"), r.join("other", "0")
	stranger.send(packet("1", "astray")).send(packet("0", "echo")).expect(packet("0", "echo"))
	a.send(packet("1", longPacket)).send(packet("1", ""))
	b.expect(packet(longName, longPacket)).expect(packet(longName, ""))
	if s := r.Stats(); s.Unrouted != 1 {
		t.Errorf("%+v, want 1 unrouted", s)
	}
}

func TestRoomsAndMembersAreLimitedUntilOneLeaves(t *testing.T) {
	r := startRelay(t, Config{Rooms: 1, Members: 2})
	members := []*client{r.join("room", "0"), r.join("room", "1")}
	r.open("").send(hello("room", "2", 0)).refused(frame.Full, "limit of 2 members")
	r.open("").send(hello("other", "0", 0)).refused(frame.Full, "limit of 1 rooms")
	for _, m := range members {
		m.send(frame.Frame{Kind: frame.Bye})
		for _, err := m.Read(t.Context()); err == nil; _, err = m.Read(t.Context()) {
		}
	}
	r.join("other", "0")
}

func TestANewClientTakesAStaleClientsNameInAFullRoom(t *testing.T) {
	r := startRelay(t, Config{Members: 2, Timeout: time.Hour})
	old, peer := r.join("room", "0"), r.join("room", "1")
	fresh := r.open("").send(hello("room", "0", 1)).expect(welcome)
	old.send(packet("1", "from the old one")).refused(frame.Replaced, `as "0"`)

	back := hello("room", "0", 0)
	back.Resume = true
	r.open("").send(back).refused(frame.Replaced, `as "0"`)

	fresh.send(packet("1", "from the new one"))
	peer.expect(packet("0", "from the new one")).send(packet("0", "reply"))
	fresh.expect(packet("1", "reply"))
}

func TestAClientResumesOverItsOwnOldConnection(t *testing.T) {
	r := startRelay(t, Config{})
	old := r.join("room", "0")
	back := hello("room", "0", 0)
	back.Resume = true
	r.open("").send(back).expect(welcome).send(packet("0", "echo")).expect(packet("0", "echo"))
	old.refused(frame.Retry, "another connection")
}
