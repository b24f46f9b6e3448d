package transporttest

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
)

// Server serves HTTP over in-memory connections. A goroutine that waits on a real
// socket keeps the clock of testing/synctest from advancing, and one that waits on
// these does not, so a test of timeouts takes no real time.
type Server struct {
	URL    string
	Client *http.Client // the only way to reach the server

	mu          sync.Mutex
	connections []*connection
}

// Serve starts a server, which stops when the test ends.
func Serve(t testing.TB, handler http.Handler) *Server {
	l := &listener{accepted: make(chan net.Conn), closed: make(chan struct{})}
	s := &Server{URL: "http://memory.invalid"}
	s.Client = &http.Client{Transport: &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return s.dial(l) },
	}}
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(l) }() // it ends with ErrServerClosed
	t.Cleanup(func() {
		_ = server.Close()
		s.Disconnect()
	})
	return s
}

// Freeze makes the open connections stop carrying data without closing, as when a
// cable is pulled. New connections work.
func (s *Server) Freeze() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.connections {
		c.frozen.Store(true)
	}
}

// Disconnect closes the open connections. New connections work.
func (s *Server) Disconnect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.connections {
		c.toClient.Close()
		c.toServer.Close()
	}
}

func (s *Server) dial(l *listener) (net.Conn, error) {
	client, toClient := net.Pipe()
	server, toServer := net.Pipe()
	c := &connection{toClient: toClient, toServer: toServer}
	s.mu.Lock()
	s.connections = append(s.connections, c)
	s.mu.Unlock()
	select {
	case l.accepted <- server:
	case <-l.closed:
		return nil, net.ErrClosed
	}
	go c.forward(toClient, toServer)
	go c.forward(toServer, toClient)
	return client, nil
}

// connection joins two pipes with a buffer in each direction. A bare net.Pipe has
// none, so a write would wait for the peer to read, which a socket does not.
type connection struct {
	toClient, toServer net.Conn
	frozen             atomic.Bool
}

func (c *connection) forward(from, to net.Conn) {
	buffer := make(chan []byte, 64)
	defer close(buffer)
	go func() {
		for data := range buffer {
			_, _ = to.Write(data) // fails only once the receiver has closed
		}
		if !c.frozen.Load() {
			to.Close()
		}
	}()
	for {
		data := make([]byte, 4096)
		n, err := from.Read(data)
		if err != nil || c.frozen.Load() {
			return
		}
		buffer <- data[:n]
	}
}

type listener struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// Close is called once: http.Server sees to that.
func (l *listener) Close() error   { close(l.closed); return nil }
func (l *listener) Addr() net.Addr { return &net.TCPAddr{} }
