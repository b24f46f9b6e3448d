package relay

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/biota/biota/transport"
)

// Config holds a relay's limits. A zero field takes its value from [Defaults].
type Config struct {
	Rooms       int // open at once
	Members     int // in one room
	Connections int // in all, counting those that have not joined a room yet

	// PerAddress limits the connections from one IPv4 address or IPv6 /64.
	// Loopback is exempt, since a proxy on the same machine carries every client.
	PerAddress int

	PacketSize int // bytes in one packet, at most transport.MaxPacket
	PacketRate int // packets a second from one member
	ByteRate   int // bytes of packets a second from one member

	// Timeout is how long a connection may stay silent. A member that is
	// alive answers the relay's heartbeat, even while its game is paused.
	Timeout time.Duration

	// Origins lists the hosts whose pages may connect, as [path.Match]
	// patterns such as "*.example.com". One with no port allows any port, and
	// one with no scheme any scheme. Empty allows every page, which is
	// safe: the relay has no cookie or login that a page could abuse.
	Origins []string

	// ICE tells a member that asks where it finds STUN and TURN; nil names no server.
	// Package transport/turn has such a function. It is called from many goroutines,
	// and the member's packets wait for it.
	ICE func(Member) ICEServer
}

// Defaults returns limits that suit matches of 8 players with spectators.
func Defaults() Config {
	return Config{
		Rooms:       1000,
		Members:     32,
		Connections: 4096,
		PerAddress:  64,
		PacketSize:  transport.MaxPacket,
		PacketRate:  4000,
		ByteRate:    2 << 20,
		Timeout:     15 * time.Second,
	}
}

// applyDefaults fills in the defaults and checks the result.
func (c *Config) applyDefaults() error {
	d := Defaults()
	for _, limit := range []struct {
		name     string
		value    *int
		fallback int
	}{
		{"rooms", &c.Rooms, d.Rooms},
		{"members", &c.Members, d.Members},
		{"connections", &c.Connections, d.Connections},
		{"connections per address", &c.PerAddress, d.PerAddress},
		{"packet size", &c.PacketSize, d.PacketSize},
		{"packet rate", &c.PacketRate, d.PacketRate},
		{"byte rate", &c.ByteRate, d.ByteRate},
	} {
		if *limit.value < 0 {
			return fmt.Errorf("relay: the limit on %s is %d: give a positive number", limit.name, *limit.value)
		}
		*limit.value = cmp.Or(*limit.value, limit.fallback)
	}
	c.Timeout = cmp.Or(c.Timeout, d.Timeout)
	c.Origins = slices.Clone(c.Origins)
	switch {
	case c.PacketSize > transport.MaxPacket:
		return fmt.Errorf("relay: the limit on packet size is %d: no packet is larger than %d bytes, so give at most that", c.PacketSize, transport.MaxPacket)
	case c.ByteRate < c.PacketSize:
		return fmt.Errorf("relay: the limit on byte rate is %d, which a packet of %d bytes could never pass: raise it", c.ByteRate, c.PacketSize)
	case c.Timeout < 100*time.Millisecond:
		return fmt.Errorf("relay: the timeout is %v: give at least 100ms", c.Timeout)
	}
	for _, pattern := range c.Origins {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf(`relay: origin %q: %w: give a host such as "*.example.com"`, pattern, err)
		}
	}
	return nil
}
