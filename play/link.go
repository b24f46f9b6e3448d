package play

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
	"github.com/biota/biota/transport/udp"
	"github.com/biota/biota/transport/ws"
)

// link is the way to the other players, with the faults that the flags add.
type link struct {
	*simnet.Wrapper
	peers  []transport.Addr
	socket io.Closer
	relay  *ws.Conn // nil over UDP
}

func (n Network) dial(players int, seed uint64) (*link, error) {
	l, open := new(link), n.listenUDP
	if n.Relay != "" {
		open = func(l *link) (transport.Transport, error) { return n.joinRoom(l, players) }
	}
	inner, err := open(l)
	if err == nil {
		start := time.Now()
		faults := simnet.Link{Delay: n.Latency, Loss: n.Loss}
		l.Wrapper, err = simnet.Wrap(inner, faults, seed+uint64(n.Player), func() time.Duration { return time.Since(start) })
	}
	if err != nil && l.socket != nil {
		err = errors.Join(err, l.socket.Close())
	}
	return l, err
}

func (n Network) listenUDP(l *link) (transport.Transport, error) {
	if runtime.GOOS == "js" {
		return nil, errors.New("a browser has no UDP: use -relay and -room")
	}
	conn, err := udp.Listen(cmp.Or(n.Listen, ":0"))
	if err != nil {
		return nil, fmt.Errorf("-listen: %w", err)
	}
	l.socket = conn
	for _, peer := range n.Peers {
		addr, err := conn.Resolve(peer)
		if err != nil {
			return nil, fmt.Errorf("-peers: %w", err)
		}
		if addr == conn.Addr() || slices.Contains(l.peers, addr) {
			return nil, fmt.Errorf("-peers: %s is this player's own address, or is listed twice: list each other player's once", peer)
		}
		l.peers = append(l.peers, addr)
	}
	return conn, nil
}

// joinRoom names each player for their seat, so that all know whom to call.
func (n Network) joinRoom(l *link, players int) (transport.Transport, error) {
	name := transport.Addr("spectator-" + rand.Text()[:8])
	for player := range players {
		if seat := transport.Addr("player-" + strconv.Itoa(player)); player == n.seat() {
			name = seat
		} else {
			l.peers = append(l.peers, seat)
		}
	}
	conn, err := ws.Dial(ws.Config{URL: n.Relay, Room: n.Room, Name: name, Key: n.Key})
	if err != nil {
		return nil, fmt.Errorf("-relay: %w", err)
	}
	l.socket, l.relay = conn, conn
	return conn, nil
}

// trouble returns why the relay cannot be used just now, or nil.
func (l *link) trouble() error {
	if l.relay == nil || errors.Is(l.relay.Err(), ws.ErrConnecting) {
		return nil
	}
	return l.relay.Err()
}

// broken returns the trouble that no waiting will mend, or nil.
func (l *link) broken() error {
	switch err := l.trouble(); {
	case errors.Is(err, ws.ErrReplaced):
		return fmt.Errorf("%w: give each player a -player of their own", err)
	case errors.Is(err, ws.ErrProtocol):
		return err
	}
	return nil
}

func (l *link) close() error {
	l.Flush()
	return l.socket.Close()
}
