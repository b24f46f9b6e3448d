package play

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/biota/biota/lobby"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/ws"
)

// maxHostAddrs keeps an invite short.
const maxHostAddrs = 4

// openAsHost opens the host's connection, and returns a new invite that leads to it.
func (n Network) openAsHost(l *link) (lobby.Invite, error) {
	if n.Relay != "" {
		invite := lobby.NewRelayInvite(n.Relay, n.Room)
		return invite, l.joinRoom(roomOf(invite, invite.Addrs[0]))
	}
	conn, err := l.listenUDP(n.Listen)
	if err != nil {
		return lobby.Invite{}, err
	}
	own, err := net.InterfaceAddrs()
	if err != nil {
		return lobby.Invite{}, fmt.Errorf("this machine's addresses cannot be listed: give -listen one of them (%w)", err)
	}
	return lobby.NewInvite(reachableAt(netip.MustParseAddrPort(string(conn.Addr())), own)...), nil
}

// reachableAt returns the addresses at which guests reach a socket, on a machine with its own
// addresses: the shorter IPv4 ones first, and loopback only if there is no other.
func reachableAt(socket netip.AddrPort, own []net.Addr) (addrs []transport.Addr) {
	ips := []netip.Addr{socket.Addr()}
	if socket.Addr().IsUnspecified() {
		ips = nil
		for _, addr := range own {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
				ips = append(ips, prefix.Addr())
			}
		}
		slices.SortStableFunc(ips, func(a, b netip.Addr) int { return cmp.Compare(a.BitLen(), b.BitLen()) })
	}
	if ips == nil {
		ips = []netip.Addr{netip.MustParseAddr("127.0.0.1")}
	}
	for _, ip := range ips[:min(len(ips), maxHostAddrs)] {
		addrs = append(addrs, transport.Addr(netip.AddrPortFrom(ip, socket.Port()).String()))
	}
	return addrs
}

// openAsGuest reads the invite, and opens the connection that it asks for.
func (n Network) openAsGuest(l *link) (lobby.Invite, error) {
	invite, err := lobby.ParseInvite(n.Join)
	switch {
	case err != nil:
		return invite, err
	case invite.Relay != "" && n.Listen != "":
		return invite, errors.New("this invite leads through a relay: leave out -listen")
	case invite.Relay == "" && n.RelayOnly:
		return invite, errors.New("this invite has no relay, so the other players would see your IP address: leave out -relay-only, or ask the host to use -relay")
	case invite.Relay != "":
		return invite, l.joinRoom(roomOf(invite, transport.Addr(rand.Text()[:12])))
	}
	_, err = l.listenUDP(n.Listen)
	return invite, err
}

func roomOf(invite lobby.Invite, name transport.Addr) ws.Config {
	return ws.Config{URL: invite.Relay, Room: invite.Room, Key: invite.Key(), Name: name}
}
