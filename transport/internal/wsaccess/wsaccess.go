// Package wsaccess gives package rtc the parts of a ws.Conn that are not in its API.
package wsaccess

import "github.com/biota/biota/transport"

// Parts belong to one ws.Conn.
type Parts struct {
	URL, Room, Key string // from its config

	// AskRelay queues a packet for the relay itself, and reports whether there was room.
	// An answer comes out of Receive, from frame.RelayName.
	AskRelay func(packet []byte) bool
}

// Of returns the parts of a *ws.Conn. Package ws sets it.
var Of func(conn transport.Transport) Parts
