package rollback

import (
	"time"

	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/transport"
)

// config is what New was given, after checking. Only the delay changes afterwards.
type config struct {
	settings
	players   int
	inputSize int              // of one player's encoded input, in bytes
	local     member.Set       // the players at this machine
	vacant    member.Set       // the seats that start empty
	addresses []transport.Addr // Match.Peers
	period    time.Duration    // of one tick
}

func (c *config) spectator() bool { return c.local == 0 }

func (c *config) allPlayers() member.Set { return member.First(c.players) }

// ticks converts a duration to whole ticks, and returns at least 1.
func (c *config) ticks(d time.Duration) uint64 { return uint64(max(1, d/c.period)) }

// seconds converts a tick and a fraction of the next to seconds of game time.
func (c *config) seconds(tick uint64, fraction float64) float64 {
	return (float64(tick) + fraction) / float64(c.tickRate)
}

// maxUnconfirmed is how many ticks the world may run past the final tick. It
// covers a round trip and a vote.
func (c *config) maxUnconfirmed() uint64 {
	return uint64(c.window) + min(max(c.ticks(2500*time.Millisecond), 32), 300)
}
