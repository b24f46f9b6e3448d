package hub

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"runtime"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/udp"
)

// DialConfig says where a server is. With both UDP and URL, the same value serves natively and in a browser.
type DialConfig struct {
	// UDP is the "host:port" of the server's socket. A native client uses it if it is set.
	UDP string

	// URL is where the server serves its Listener, such as "wss://game.example.com/play". It may
	// start with http or https too. A browser uses it, and so does a native client without UDP.
	URL string

	// NoWebRTC keeps a client that uses URL on WebSocket.
	NoWebRTC bool

	// Client opens the WebSocket, as for a private certificate authority.
	// Nil means http.DefaultClient. A browser ignores it.
	Client *http.Client
}

// Conn is a client's [transport.Transport]. Its one peer has the address [Server].
// All methods but Receive are safe for concurrent use.
type Conn struct {
	web *webConn // nil over UDP

	udp    *udp.Conn
	server transport.Addr // on udp
}

// Dial returns without waiting for the server. Over UDP it may wait for DNS.
//
// With a URL it connects in the background, and again whenever the connection is lost. Packets go
// over WebSocket at first, over WebRTC once the server has sent one and a channel is up, and over
// WebSocket again a second after that falls silent.
func Dial(config DialConfig) (*Conn, error) {
	switch {
	case config.UDP != "" && runtime.GOOS != "js":
		return dialUDP(config.UDP)
	case config.URL == "":
		return nil, errors.New("hub: the config does not say where the server is: give its URL, or outside a browser its UDP address")
	}
	web, err := dialWeb(config)
	if err != nil {
		return nil, err
	}
	return &Conn{web: web}, nil
}

func dialUDP(server string) (*Conn, error) {
	addr, err := net.ResolveUDPAddr("udp", server)
	if err != nil {
		return nil, fmt.Errorf(`hub: %w: give the server's UDP address as "host:port"`, err)
	}
	local := ":0"
	switch { // with a server on loopback, no other machine can reach the client either
	case addr.IP.IsLoopback() && addr.IP.To4() != nil:
		local = "127.0.0.1:0"
	case addr.IP.IsLoopback():
		local = "[::1]:0"
	}
	c := &Conn{}
	if c.udp, err = udp.Listen(local); err != nil {
		return nil, fmt.Errorf("hub: %w", err)
	}
	if c.server, err = c.udp.Resolve(addr.String()); err != nil {
		_ = c.udp.Close()
		return nil, fmt.Errorf("hub: %w", err)
	}
	return c, nil
}

// Send queues a packet for the server, whatever the address. While the WebSocket is down it
// drops the packet and returns [Conn.Err].
func (c *Conn) Send(_ transport.Addr, packet []byte) error {
	if c.web != nil {
		return c.web.send(packet)
	}
	return c.udp.Send(c.server, packet)
}

// Receive returns the next packet that has arrived. As always over UDP, only its contents can show
// that the server sent it. It also takes in the signalling, so WebRTC comes up only while it is being called.
func (c *Conn) Receive() (from transport.Addr, packet []byte, ok bool) {
	if c.web != nil {
		packet, ok = c.web.receive()
	} else {
		_, packet, ok = c.udp.Receive()
	}
	return Server, packet, ok
}

// Path returns the way that the next packet would go.
func (c *Conn) Path() Path {
	switch {
	case c.web == nil:
		return UDP
	case c.web.link.Load().Up():
		return WebRTC
	}
	return WebSocket
}

// Err returns why the WebSocket is down, to show the player. It wraps the errors of package ws.
// It is nil while the WebSocket is up, and always over UDP.
func (c *Conn) Err() error {
	if c.web == nil {
		return nil
	}
	return reword(c.web.socket.Err())
}

// Close sends what is queued, waiting about a second at most, and ends the connection.
// In a browser, do not call it from a callback.
func (c *Conn) Close() error {
	if c.web != nil {
		return c.web.close()
	}
	return c.udp.Close()
}
