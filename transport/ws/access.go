package ws

import (
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/queue"
	"github.com/biota/biota/transport/internal/wsaccess"
)

func init() {
	wsaccess.Of = func(conn transport.Transport) wsaccess.Parts {
		c := conn.(*Conn)
		return wsaccess.Parts{
			URL: c.config.URL, Room: c.config.Room, Key: c.config.Key,
			AskRelay: func(packet []byte) bool { return c.Err() == nil && queue.Push(c.outbox, frame.RelayName, packet) },
		}
	}
}
