package turn

import (
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/pion/stun/v4"
)

// countingConn sends nothing.
type countingConn struct {
	net.PacketConn
	written int
}

func (c *countingConn) WriteTo(p []byte, _ net.Addr) (int, error) {
	c.written++
	return len(p), nil
}

func TestOnlyUnsignedAnswersAreLimitedAndByNetwork(t *testing.T) {
	socket, now := &countingConn{}, time.Unix(1, 0)
	conn := newLimitedConn(socket, func() time.Time { return now })
	wantPassed := func(want int, p []byte, to netip.Addr) {
		t.Helper()
		socket.written = 0
		for range 2 * answerBurst {
			_, _ = conn.WriteTo(p, net.UDPAddrFromAddrPort(netip.AddrPortFrom(to, 9)))
		}
		if socket.written != want {
			t.Errorf("%d of % x passed to %v, want %d", socket.written, p, to, want)
		}
	}
	refusal := stun.NewType(stun.MethodAllocate, stun.ClassErrorResponse)
	binding, challenge := stun.MustBuild(stun.BindingSuccess).Raw, stun.MustBuild(refusal, stun.CodeUnauthorized).Raw
	ip := netip.MustParseAddr("2001:db8::1")

	wantPassed(answerBurst, binding, ip)
	wantPassed(0, challenge, ip.Next())
	now = now.Add(time.Second)
	wantPassed(answerRate, challenge, ip)

	wantPassed(2*answerBurst, stun.MustBuild(refusal, stun.NewShortTermIntegrity("key")).Raw, ip)
	wantPassed(2*answerBurst, stun.MustBuild(stun.NewType(stun.MethodData, stun.ClassIndication)).Raw, ip)
	wantPassed(2*answerBurst, []byte{0x40, 0, 0, 1, 'x'}, ip) // a channel's data

	other := netip.MustParseAddr("192.0.2.1")
	for conn.limitOf(other) == conn.limitOf(ip) {
		other = other.Next()
	}
	wantPassed(answerBurst, binding, other)
}
