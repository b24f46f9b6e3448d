//go:build !js

package udp

import (
	"errors"
	"net"
	"net/netip"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/biota/biota/transport"
	tt "github.com/biota/biota/transport/internal/transporttest"
)

func listen(t *testing.T, addr string) *Conn {
	t.Helper()
	c, err := Listen(addr)
	if err != nil && strings.HasPrefix(addr, "[") {
		t.Skip("this machine has no IPv6:", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func TestOversizedPacketsAreDroppedAndCounted(t *testing.T) {
	c := listen(t, "127.0.0.1:0")
	raw, err := net.Dial("udp", string(c.Addr()))
	if err != nil {
		t.Fatal(err)
	}
	defer raw.Close()
	for _, size := range []int{transport.MaxPacket + 1, 9000, transport.MaxPacket, 0} {
		if _, err := raw.Write([]byte(strings.Repeat("x", size))); err != nil {
			t.Fatal(err)
		}
	}
	from := transport.Addr(raw.LocalAddr().String())
	tt.Expect(t, c, from, strings.Repeat("x", transport.MaxPacket))
	tt.Expect(t, c, from, "")
	if err := c.Send(from, make([]byte, transport.MaxPacket+1)); !errors.Is(err, transport.ErrTooLarge) {
		t.Errorf("sending too much: %v", err)
	}
	if s := c.Stats(); s.Oversized != 3 {
		t.Errorf("%+v, want 3 oversized", s)
	}
}

func TestCloseSendsWhatIsQueuedAndFreesThePort(t *testing.T) {
	a, b := listen(t, "127.0.0.1:0"), listen(t, "127.0.0.1:0")
	if _, err := Listen(string(a.Addr())); err == nil || !strings.Contains(err.Error(), "give a free port") {
		t.Errorf("listening on a taken port: %v", err)
	}
	for range 50 {
		tt.Send(t, a, b.Addr(), "bye")
	}
	if err := errors.Join(a.Close(), a.Close()); err != nil {
		t.Fatal(err)
	}
	for range 50 {
		tt.Expect(t, b, a.Addr(), "bye")
	}
	if err := a.Send(b.Addr(), nil); !errors.Is(err, transport.ErrClosed) {
		t.Errorf("Send after Close: %v", err)
	}
	listen(t, string(a.Addr()))
}

// fakeSocket is a socket whose reads and writes end as the test says.
type fakeSocket struct {
	reads, writes chan error
	closed        chan struct{}
}

const peer = "127.0.0.1:9"

func startFake(t *testing.T) (*fakeSocket, *Conn) {
	s := &fakeSocket{make(chan error), make(chan error), make(chan struct{})}
	c := start(s, netip.MustParseAddrPort("127.0.0.1:1"), queueBytes)
	t.Cleanup(func() { c.Close() })
	return s, c
}

func (s *fakeSocket) await(result chan error) error {
	select {
	case err := <-result:
		return err
	case <-s.closed:
		return net.ErrClosed
	}
}

func (s *fakeSocket) ReadFromUDPAddrPort(p []byte) (int, netip.AddrPort, error) {
	return copy(p, "packet"), netip.MustParseAddrPort(peer), s.await(s.reads)
}

func (s *fakeSocket) WriteToUDPAddrPort(p []byte, _ netip.AddrPort) (int, error) {
	return len(p), s.await(s.writes)
}

func (s *fakeSocket) Close() error { close(s.closed); return nil }

func TestReadingGoesOnAfterAnICMPError(t *testing.T) {
	s, c := startFake(t)
	s.reads <- syscall.Errno(10054) // WSAECONNRESET
	s.reads <- syscall.Errno(10052) // WSAENETRESET
	s.reads <- nil
	tt.Expect(t, c, peer, "packet")
	if s := c.Stats(); s.Errors != 2 {
		t.Errorf("%+v, want 2 errors", s)
	}
}

func TestAFailedWriteIsReportedOnceByALaterSend(t *testing.T) {
	s, c := startFake(t)
	defer close(s.writes)
	tt.Send(t, c, peer, "first")
	s.writes <- syscall.ENETUNREACH
	tt.Eventually(t, "the error is counted", func() bool { return c.Stats().Errors == 1 })
	if err := c.Send(peer, nil); !errors.Is(err, syscall.ENETUNREACH) {
		t.Errorf("the next Send: %v", err)
	}
	tt.Send(t, c, peer, "third")
}

func TestAStuckSocketBlocksNeitherSendNorClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, c := startFake(t)
		refused := uint64(0)
		for range 2000 {
			if c.Send(peer, make([]byte, 1000)) != nil {
				refused++
			}
		}
		if s := c.Stats(); refused < 2000-2*queueBytes/1000 || s.Overflowed != refused {
			t.Errorf("%d refused, and %+v", refused, s)
		}
	})
}

func TestUnreadPacketsAreBounded(t *testing.T) {
	s, c := startFake(t)
	const fit = uint64(queueBytes / (3 + len(peer) + len("packet")))
	for range fit + 10 {
		s.reads <- nil
	}
	tt.Eventually(t, "ten are dropped", func() bool { return c.Stats() == Stats{Received: fit, Overflowed: 10} })
}
