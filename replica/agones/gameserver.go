package agones

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"strconv"
)

const (
	allocated     = "Allocated"
	lastAllocated = "agones.dev/last-allocated" // an annotation that changes with each allocation
)

// GameServer is what Agones knows of this server. Off Agones it is the zero value.
type GameServer struct {
	Name    string
	State   string         // such as "Scheduled", "Ready" or "Allocated"
	Address string         // at which players reach it
	Ports   map[string]int // on that address, by their names in the spec

	// An allocation may add to these, as to say which map to load.
	Labels, Annotations map[string]string
}

// PublicAddr returns the "host:port" of a named port, as hub.ListenConfig takes it, or "" if there is none.
func (g GameServer) PublicAddr(port string) string {
	number, ok := g.Ports[port]
	if !ok {
		return ""
	}
	return net.JoinHostPort(g.Address, strconv.Itoa(number))
}

// knownState is the GameServer as last read.
type knownState struct {
	server  GameServer
	spent   bool          // its allocation is one that the game has ended by calling Ready
	changed chan struct{} // closed and replaced by set
}

func (k *knownState) set(server GameServer) {
	k.spent = k.spent && server.State == allocated && server.Annotations[lastAllocated] == k.server.Annotations[lastAllocated]
	k.server = server
	close(k.changed)
	k.changed = make(chan struct{})
}

func (k *knownState) isAllocated() bool { return k.server.State == allocated && !k.spent }

// GameServer returns the server as it was within the last second. At first it waits until the
// sidecar has answered with an address, or ctx ends. Off Agones it returns at once.
func (s *Sidecar) GameServer(ctx context.Context) (GameServer, error) {
	return s.await(ctx, "the server's address", func(k *knownState) bool { return k.server.Address != "" })
}

// WaitAllocated waits until the server is allocated, or ctx ends. After another call of Ready it
// waits for the next allocation. Off Agones it returns at once.
func (s *Sidecar) WaitAllocated(ctx context.Context) (GameServer, error) {
	return s.await(ctx, "an allocation", (*knownState).isAllocated)
}

func (s *Sidecar) await(ctx context.Context, what string, done func(*knownState) bool) (GameServer, error) {
	for s.client != nil {
		s.mu.Lock()
		known := s.known
		s.mu.Unlock()
		if g := known.server; done(&known) {
			g.Ports, g.Labels, g.Annotations = maps.Clone(g.Ports), maps.Clone(g.Labels), maps.Clone(g.Annotations)
			return g, nil
		}
		select {
		case <-known.changed:
		case <-ctx.Done():
			return GameServer{}, fmt.Errorf("agones: waiting for %s from the sidecar at %s: %w", what, s.client.base, ctx.Err())
		case <-s.stopped:
			return GameServer{}, errors.New("agones: Shutdown was called while waiting for " + what)
		}
	}
	return GameServer{}, nil
}
