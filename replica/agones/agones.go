// Package agones reports a game's server to Agones, which runs fleets of them on Kubernetes.
//
// It speaks the REST protocol of the SDK's sidecar, at http://localhost:$AGONES_SDK_HTTP_PORT.
// Without that variable it does nothing, so one program runs on Agones and off it.
package agones

// The game's calls only note what is wanted. One goroutine tells the sidecar, again and again
// until that has worked, and reads the GameServer back. Another sends the health pings, so that
// no slow request holds those up.

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const (
	portVariable = "AGONES_SDK_HTTP_PORT"

	interval        = 500 * time.Millisecond // between pings, and between rounds of the other requests
	shutdownTimeout = 5 * time.Second
)

// Config sets up a [Sidecar]. The zero value will do.
type Config struct {
	// Counter names the counter that [Sidecar.ReportPlayers] sets, "players" if empty.
	Counter string

	// Logger is told when a request starts to fail, and when it works again. It may be nil.
	Logger *slog.Logger
}

// Sidecar is the connection to Agones. It is safe for concurrent use. Only GameServer,
// WaitAllocated and Shutdown wait, so a tick may call the rest.
type Sidecar struct {
	client *client // nil off Agones
	config Config

	health  atomic.Pointer[func() error]
	players atomic.Pointer[func() (count, capacity int)]

	wake     chan struct{}
	stop     context.CancelFunc
	stopped  <-chan struct{}
	shutdown func() error

	mu     sync.Mutex
	wanted *stateRequest // nil once the sidecar has taken it
	known  knownState
}

// stateRequest asks for a state, by the path that sets it.
type stateRequest struct {
	path  string
	tried bool
}

// Start begins to send health pings, and returns at once: the sidecar may start later.
// Its only error is a malformed AGONES_SDK_HTTP_PORT.
func Start(config Config) (*Sidecar, error) {
	text := os.Getenv(portVariable)
	if text == "" {
		return &Sidecar{}, nil
	}
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return nil, fmt.Errorf("agones: %s is %q: give the sidecar's port, from 1 to 65535, or unset it", portVariable, text)
	}
	return start(newClient(fmt.Sprint("http://localhost:", port)), config), nil
}

func start(c *client, config Config) *Sidecar {
	config.Counter = cmp.Or(config.Counter, "players")
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	ctx, stop := context.WithCancel(context.Background())
	s := &Sidecar{client: c, config: config, wake: make(chan struct{}, 1), stop: stop, stopped: ctx.Done()}
	s.known.changed = make(chan struct{})
	s.shutdown = sync.OnceValue(s.sendShutdown)
	go s.ping(ctx)
	go s.report(ctx)
	return s
}

// ReportHealth makes the pings stop while health returns an error, so that Agones replaces the
// server. Until then a server is well while its process runs. health is called twice a second, on
// another goroutine, and may be nil.
func (s *Sidecar) ReportHealth(health func() error) { s.health.Store(&health) }

// ReportPlayers keeps a counter, which the GameServer's spec must declare, at how many players
// are in and how many fit. players is called twice a second, on another goroutine, and may be nil.
func (s *Sidecar) ReportPlayers(players func() (count, capacity int)) { s.players.Store(&players) }

// Ready says that the server can be allocated. Call it once the server listens, and again to
// return an allocated one to its fleet.
func (s *Sidecar) Ready() { s.want(readyPath) }

// Allocate marks the server as in use, so that Agones does not scale it away. It is for a
// server that players find by another way than a GameServerAllocation.
func (s *Sidecar) Allocate() { s.want(allocatePath) }

// want replaces any state that the sidecar has yet to take.
func (s *Sidecar) want(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wanted = &stateRequest{path: path}
	s.known.spent = path == readyPath && s.known.server.State == allocated
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Shutdown ends the reports, and asks Agones to delete the server. It tries for 5 seconds at most.
// Call it last, once all is saved. A second call returns what the first did.
func (s *Sidecar) Shutdown() error {
	if s.client == nil {
		return nil
	}
	return s.shutdown()
}

func (s *Sidecar) sendShutdown() error {
	s.stop()
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	defer s.client.http.CloseIdleConnections()
	for {
		err := s.client.post(ctx, shutdownPath)
		if err == nil {
			return nil
		}
		if !sleep(ctx, nil) {
			return fmt.Errorf("agones: the shutdown was not reported: %w", err)
		}
	}
}
