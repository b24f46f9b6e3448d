package relay

import (
	"net/http"

	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/hubaccess"
	"github.com/biota/biota/transport/internal/queue"
)

func init() {
	hubaccess.Divert = func(relay http.Handler, room string, join func(hubaccess.Member) hubaccess.Guest) {
		relay.(*Relay).divert = &diversion{room, join}
	}
}

// diversion takes the place of a relay's rooms in package hub.
type diversion struct {
	room string
	join func(hubaccess.Member) hubaccess.Guest
}

// admit makes m a guest, or returns the refusal to send it.
func (d *diversion) admit(m *member, hello *frame.Frame) *frame.Frame {
	if string(hello.Room) != d.room {
		return refusal(frame.Invalid, "this is a game's server, which has no rooms to join: connect with hub.Dial of the same version")
	}
	m.guest = d.join(hubaccess.Member{
		ID: m.id, Remote: m.remote,
		Send: func(name string, packet []byte) bool { return queue.Push(m.outbox, name, packet) },
		End:  func(reason string) { m.end(refusal(frame.Retry, "%s", reason)) },
	})
	return nil
}
