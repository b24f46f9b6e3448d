package relay

import (
	"bufio"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/biota/biota/transport/internal/frame"
)

var errFlood = errors.New("flood")

// socket meters the bytes on the wire, so that pings and empty fragments,
// which the WebSocket library handles internally, count towards a flood too.
type socket struct {
	net.Conn
	flood *rate.Limiter
}

// newSocket returns a socket that a hijacker has yet to give its connection.
func newSocket(c *Config) *socket {
	// Frames have headers, which ByteRate does not count.
	return &socket{flood: newLimiter(floodFactor * (float64(c.ByteRate) + float64(c.PacketRate)*(frame.MaxName+16)))}
}

// newLimiter returns a limiter that allows a second's worth at once.
func newLimiter(perSecond float64) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(perSecond), int(min(perSecond, math.MaxInt32)))
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if !s.flood.AllowN(time.Now(), n) {
		return 0, errFlood
	}
	return n, err
}

// hijacker lets the WebSocket library hijack a connection while the relay
// keeps hold of it, for deadlines and to cut a closing handshake short.
type hijacker struct {
	http.ResponseWriter
	socket *socket
}

// Hijack also swaps the HTTP server's buffers for ones of a frame's size.
func (u hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	u.socket.Conn = conn
	capSendBuffer(conn)
	const size = frame.MaxSize + 14 // the longest WebSocket header
	reader := buffers.Reader
	if reader.Buffered() == 0 {
		reader = bufio.NewReaderSize(u.socket, size)
	}
	return u.socket, bufio.NewReadWriter(reader, bufio.NewWriterSize(conn, size)), nil
}

// capSendBuffer stops the system from buffering megabytes of stale packets for a slow member.
func capSendBuffer(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(queueBytes) // the default also works
	}
}
