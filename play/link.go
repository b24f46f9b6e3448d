package play

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
	"github.com/biota/biota/transport/udp"
	"github.com/biota/biota/transport/ws"
)

// Conn is a transport that its user closes.
type Conn interface {
	transport.Transport
	io.Closer
}

// link is the way to the other players, with the faults that the flags add.
type link struct {
	*simnet.Wrapper
	conn  Conn
	relay *ws.Conn         // nil over UDP
	peers []transport.Addr // none with a lobby, which finds its own
}

// dial returns a link whose connection open makes.
func (n Network) dial(direct func(*ws.Conn) (Conn, error), seed uint64, open func(*link) error) (*link, error) {
	l := new(link)
	err := open(l)
	if err == nil && l.relay != nil && direct != nil && !n.RelayOnly {
		var wrapped Conn
		if wrapped, err = direct(l.relay); err == nil {
			l.conn = wrapped
		}
	}
	if err == nil {
		start := time.Now()
		faults := simnet.Link{Delay: n.Latency, Loss: n.Loss}
		l.Wrapper, err = simnet.Wrap(l.conn, faults, seed+uint64(n.Player), func() time.Duration { return time.Since(start) })
	}
	if err != nil && l.conn != nil {
		err = errors.Join(err, l.conn.Close())
	}
	return l, err
}

func (l *link) listenUDP(addr string) (*udp.Conn, error) {
	if browser.InPage {
		return nil, errors.New("a browser has no UDP: the host must start the game with -relay")
	}
	conn, err := udp.Listen(cmp.Or(addr, ":0"))
	if err != nil {
		return nil, fmt.Errorf("-listen: %w", err)
	}
	l.conn = conn
	return conn, nil
}

func (l *link) joinRoom(config ws.Config) (err error) {
	if l.relay, err = ws.Dial(config); err != nil {
		return fmt.Errorf("-relay: %w", err)
	}
	l.conn = l.relay
	return nil
}

// openToPeers opens the way to a match that has no lobby. At a relay each player is named for
// their seat, so that all know whom to call.
func (n Network) openToPeers(l *link, seats int) error {
	if n.Relay != "" {
		name := transport.Addr("spectator-" + rand.Text()[:8])
		for player := range seats {
			if seat := transport.Addr("player-" + strconv.Itoa(player)); player == n.Player && !n.Spectate {
				name = seat
			} else {
				l.peers = append(l.peers, seat)
			}
		}
		return l.joinRoom(ws.Config{URL: n.Relay, Room: n.Room, Name: name, Key: n.Key})
	}
	conn, err := l.listenUDP(n.Listen)
	if err != nil {
		return err
	}
	for _, peer := range n.Peers {
		addr, err := conn.Resolve(peer)
		if err != nil {
			return fmt.Errorf("-peers: %w", err)
		}
		if addr == conn.Addr() || slices.Contains(l.peers, addr) {
			return fmt.Errorf("-peers: %s is this player's own address, or is listed twice: list each other player's once", peer)
		}
		l.peers = append(l.peers, addr)
	}
	return nil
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
	case errors.Is(err, ws.ErrReplaced) && l.peers != nil:
		return fmt.Errorf("%w: give each player a -player of their own", err)
	case errors.Is(err, ws.ErrReplaced), errors.Is(err, ws.ErrProtocol):
		return err
	}
	return nil
}

func (l *link) close() error {
	l.Flush()
	return l.conn.Close()
}
