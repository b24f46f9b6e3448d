package udp

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"

	"github.com/biota/biota/transport"
)

// Resolve turns "host:port" into the Addr that Receive reports for that peer.
// It may wait for DNS. Of a name's addresses it takes one that this socket can
// reach, IPv4 first, as Listen does. An empty or unspecified host means this
// machine.
func (c *Conn) Resolve(hostPort string) (transport.Addr, error) {
	host, portText, err := net.SplitHostPort(hostPort)
	if err != nil {
		return "", fmt.Errorf(`udp: %w: give a peer as "192.0.2.1:7000", "[2001:db8::1]:7000" or "name:7000"`, err)
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || port == 0 {
		return "", fmt.Errorf("udp: peer %q: the port must be a number from 1 to 65535", hostPort)
	}
	ips, err := lookUp(host)
	if err != nil {
		return "", fmt.Errorf("udp: peer %q: %w", hostPort, err)
	}
	var best netip.Addr
	for _, ip := range ips {
		if ip = ip.Unmap(); c.reaches(ip) && (!best.IsValid() || ip.Is4() && !best.Is4()) {
			best = ip
		}
	}
	if !best.IsValid() {
		return "", fmt.Errorf(`udp: a socket at %v cannot reach %q, as one is IPv4 and the other IPv6: listen on ":%d" for both`,
			c.local, hostPort, c.local.Port())
	}
	return transport.Addr(netip.AddrPortFrom(canonicalZone(best), uint16(port)).String()), nil
}

func lookUp(host string) ([]netip.Addr, error) {
	ip, err := netip.ParseAddr(host)
	switch {
	case host == "" || ip.Unmap().IsUnspecified():
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	case err == nil:
		return []netip.Addr{ip}, nil
	}
	return net.DefaultResolver.LookupNetIP(context.Background(), "ip", host)
}

func (c *Conn) reaches(ip netip.Addr) bool {
	local := c.local.Addr()
	return local == netip.IPv6Unspecified() || local.Is4() == ip.Is4()
}

// canonicalZone writes an IPv6 zone as a read reports it: by the interface's name, and
// only for a link-local address.
func canonicalZone(ip netip.Addr) netip.Addr {
	if !ip.IsLinkLocalUnicast() {
		return ip.WithZone("")
	}
	if index, err := strconv.Atoi(ip.Zone()); err == nil {
		if link, err := net.InterfaceByIndex(index); err == nil {
			return ip.WithZone(link.Name)
		}
	}
	return ip
}

// unmap hides that a socket for both families sees IPv4 peers as ::ffff:a.b.c.d.
func unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }

// canonical reports whether Receive could return addr. Packets would reach
// another spelling, but a session would not recognize the replies.
func canonical(addr transport.Addr) bool {
	a, err := netip.ParseAddrPort(string(addr))
	var buf [64]byte
	return err == nil && !a.Addr().IsUnspecified() && string(unmap(a).AppendTo(buf[:0])) == string(addr)
}
