// Package host runs the rooms of a replica server in real time, each on a goroutine, over one
// transport. It keeps their worlds in logs, stops them cleanly, and says whether they are well.
//
// Packages replica/metrics and replica/agones report on a [Host]. docs/hosting.md is the guide.
package host

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/biota/biota/replica"
	"github.com/biota/biota/transport"
)

// Config sets up a host. The zero value will do.
type Config struct {
	// Logger serves each room that has none of its own. Nil means slog.Default().
	Logger *slog.Logger

	// StallTimeout is how long a room's tick may be overdue before the host is not well; 5 s if zero.
	StallTimeout time.Duration
}

// Host is a set of rooms on one transport. It is safe for concurrent use, and none of its
// methods waits for a tick.
type Host struct {
	config Config
	port   *replica.Port

	mu     sync.Mutex
	rooms  map[string]*roomStatus // from Open until Run returns
	totals Stats                  // the counts that rooms have handed in
}

// roomStatus is what a room last said of itself. It is under the host's lock.
type roomStatus struct {
	due            time.Time // of its next tick
	seats, players int
}

// New returns a host with no rooms. Nothing else may use t, and the host never closes it.
func New(t transport.Transport, config Config) *Host {
	if t == nil {
		panic("host: New was given a nil transport: give it one, such as from hub.Listen")
	}
	config.Logger, config.StallTimeout = cmp.Or(config.Logger, slog.Default()), cmp.Or(config.StallTimeout, 5*time.Second)
	return &Host{
		config: config, port: replica.NewPort(t), rooms: map[string]*roomStatus{},
		totals: Stats{UpdateTimes: newHistogram(125*time.Microsecond, 13), RoundTrips: newHistogram(5*time.Millisecond, 9)},
	}
}

// Health returns an error that names the rooms which have stopped ticking, or nil if there are none.
// A room that has ended, even in a panic, does not count, so that the others can play on.
func (h *Host) Health() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if names := h.stalled(); len(names) > 0 {
		return fmt.Errorf("host: the rooms %q have not ticked for %v", names, h.config.StallTimeout)
	}
	return nil
}

// stalled needs mu.
func (h *Host) stalled() (names []string) {
	now := time.Now()
	for name, r := range h.rooms {
		if now.Sub(r.due) > h.config.StallTimeout {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// HealthHandler answers 200 while [Host.Health] is nil, and otherwise 503. It names no room.
func (h *Host) HealthHandler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if h.Health() != nil {
			http.Error(w, "a room has stopped ticking", http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ok")
		}
	})
}

// Players returns how many seats are taken and how many there are, in all rooms.
func (h *Host) Players() (count, capacity int) {
	stats := h.Stats()
	return stats.Players, stats.Seats
}

// reserve takes a room's name.
func (h *Host) reserve(name string, seats int) (*roomStatus, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rooms[name] != nil {
		return nil, fmt.Errorf("host: there is a room named %q already: give another name, or wait until its Run has returned", name)
	}
	h.rooms[name] = &roomStatus{due: time.Now(), seats: seats}
	return h.rooms[name], nil
}

// release undoes reserve.
func (h *Host) release(name string, failed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.rooms, name)
	if failed {
		h.totals.FailedRooms++
	}
}
