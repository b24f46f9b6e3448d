package turn

// STUN answers anyone, and so does TURN when it asks for credentials. The answer is longer
// than the request, and goes to whatever sender the request names. So that nobody can flood
// a third party that way, each network gets only so many answers that are not signed.

import (
	"hash/maphash"
	"net"
	"net/netip"
	"time"

	"github.com/pion/stun/v4"
	"golang.org/x/time/rate"
)

// A member needs about two unsigned answers for each of its peers.
const (
	answerRate  = 100 // a second
	answerBurst = 1000
)

// limitedConn drops the unsigned answers that are over the limit.
type limitedConn struct {
	net.PacketConn
	now  func() time.Time
	seed maphash.Seed

	// Networks share these by hash, so that made-up senders take no memory.
	limits [1024]*rate.Limiter
}

func newLimitedConn(conn net.PacketConn, now func() time.Time) *limitedConn {
	c := &limitedConn{PacketConn: conn, now: now, seed: maphash.MakeSeed()}
	for i := range c.limits {
		c.limits[i] = rate.NewLimiter(answerRate, answerBurst)
	}
	return c
}

func (c *limitedConn) WriteTo(p []byte, to net.Addr) (int, error) {
	if isUnsignedAnswer(p) && !c.limitOf(to.(*net.UDPAddr).AddrPort().Addr().Unmap()).AllowN(c.now(), 1) {
		return len(p), nil
	}
	return c.PacketConn.WriteTo(p, to)
}

// limitOf returns the limit of an IPv4 address, or of an IPv6 address's /64.
func (c *limitedConn) limitOf(ip netip.Addr) *rate.Limiter {
	network, _ := ip.Prefix(min(ip.BitLen(), 64)) // the length is in range
	return c.limits[maphash.Comparable(c.seed, network)%uint64(len(c.limits))]
}

func isUnsignedAnswer(p []byte) bool {
	m := stun.Message{Raw: p}
	return stun.IsMessage(p) && m.Decode() == nil && m.Type.Class != stun.ClassIndication && !m.Contains(stun.AttrMessageIntegrity)
}
