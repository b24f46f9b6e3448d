package lobby

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota/transport"
)

const (
	maxPlayers    = 8 // as in a rollback match
	maxSpectators = 16
	maxMembers    = maxPlayers + maxSpectators

	minTimeout = time.Second // several heartbeats
)

// Config is what [Host] and [Join] need. S is the type of the host's settings, and C
// that of a member's choice, such as a character or a team. Like an input, each may hold
// booleans, numbers, Defs, arrays and structs: S up to 256 bytes, and C up to 64. Use
// struct{} for none.
type Config[S, C comparable] struct {
	// Transport carries the packets of the lobby and of its matches. Only the lobby may
	// receive from it. The caller closes it.
	Transport transport.Transport

	// Invite is a new one for the host, and the host's for a guest.
	Invite Invite

	// Name is what the others see. A player who restarts the game gets their seat back
	// by giving the same one. If it is empty, the host makes one up.
	Name     string
	Choice   C
	Spectate bool // take no seat; a host may do that too

	// These are the host's. Join ignores them.
	Players      int // the number of seats, from 1 to 8
	Settings     S
	NoLatecomers bool // during a match, let in no player but those who return

	// ConnectTimeout is how long a guest tries to get in; 10 s if zero, and at least 1 s.
	ConnectTimeout time.Duration

	// Timeout is the silence after which a guest gives up on the host, and the host on
	// a guest who has no seat in a running match; 30 s if zero, and at least 1 s.
	Timeout time.Duration
}

// complete checks what the host and a guest both need, and fills in the defaults.
func (c *Config[S, C]) complete() error {
	c.ConnectTimeout, c.Timeout = cmp.Or(c.ConnectTimeout, 10*time.Second), cmp.Or(c.Timeout, 30*time.Second)
	switch {
	case c.Transport == nil:
		return errors.New("Config.Transport is nil: give a transport")
	case min(c.ConnectTimeout, c.Timeout) < minTimeout:
		return fmt.Errorf("Config has a time-out of %v: give at least %v, or 0 for the default", min(c.ConnectTimeout, c.Timeout), minTimeout)
	}
	if err := c.Invite.check(); err != nil {
		return fmt.Errorf("Config.Invite %w", err)
	}
	return nil
}
