// Package turn serves STUN and TURN to the members of a relay, so that package transport/rtc
// finds paths between players behind NAT. "biota relay --turn" runs it.
//
// Its TURN passes packets only between members of one room, who each have an allocation
// on it. It sends to no address that a client names, so it cannot be aimed at the operator's
// network or at anybody else's, and it needs just one UDP port.
package turn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"regexp"
	"time"

	"github.com/pion/logging"
	pion "github.com/pion/turn/v5"

	"github.com/biota/biota/transport/relay"
)

const realm = "biota"

// Config says where to listen, and sets the quotas. A zero field takes its value from [Defaults].
type Config struct {
	Addr string // UDP, such as ":3478"; port 0 picks a free one

	// Host is the name or IP address at which members reach Addr. Empty means the host
	// in the relay's URL, which is right unless that leads to a proxy on another machine.
	Host string

	STUNOnly bool // serve no TURN

	// A member takes about one allocation for each of its peers.
	Allocations int // in all, at most 60,000
	PerMember   int // allocations of one member
	PerAddress  int // allocations of the members at one address, as the relay counts those
	ByteRate    int // bytes a second from one member
}

// Defaults returns an address that only this machine can reach, and quotas that suit [relay.Defaults].
func Defaults() Config {
	return Config{Addr: "127.0.0.1:3478", Allocations: 8192, PerMember: 32, PerAddress: 256, ByteRate: 2 << 20}
}

var hostName = regexp.MustCompile(`^[A-Za-z0-9._-]{0,253}$`)

// applyDefaults fills in the defaults and checks the result.
func (c *Config) applyDefaults() error {
	d := Defaults()
	c.Addr, c.Allocations, c.ByteRate = cmp.Or(c.Addr, d.Addr), cmp.Or(c.Allocations, d.Allocations), cmp.Or(c.ByteRate, d.ByteRate)
	c.PerMember, c.PerAddress = cmp.Or(c.PerMember, d.PerMember), cmp.Or(c.PerAddress, d.PerAddress)
	switch {
	case c.Allocations < 0 || c.Allocations > portCount:
		return fmt.Errorf("turn: the limit on allocations is %d: give 1 to %d", c.Allocations, portCount)
	case c.PerMember < 0:
		return fmt.Errorf("turn: the limit on a member's allocations is %d: give a positive number", c.PerMember)
	case c.PerAddress < 0:
		return fmt.Errorf("turn: the limit on an address's allocations is %d: give a positive number", c.PerAddress)
	case c.ByteRate < maxDatagram:
		return fmt.Errorf("turn: the limit on byte rate is %d, which a datagram of %d bytes could never pass: raise it", c.ByteRate, maxDatagram)
	case net.ParseIP(c.Host) == nil && !hostName.MatchString(c.Host):
		return fmt.Errorf(`turn: %q is not a host: give a name such as "turn.example.com" or an IP address, with no port`, c.Host)
	}
	return nil
}

// Server is a running STUN and TURN server. It is safe for concurrent use.
type Server struct {
	config   Config
	addr     netip.AddrPort
	server   *pion.Server
	accounts *accounts
}

// Listen starts a server. Set [relay.Config.ICE] to its Grant method, so that members hear of it.
func Listen(config Config) (*Server, error) {
	if err := config.applyDefaults(); err != nil {
		return nil, err
	}
	conn, err := net.ListenPacket("udp", config.Addr)
	if err != nil {
		return nil, fmt.Errorf(`turn: %w: give a free UDP port of this machine, such as ":3478"`, err)
	}
	s := &Server{config: config, addr: conn.LocalAddr().(*net.UDPAddr).AddrPort(), accounts: newAccounts()}
	exchange := newExchange(config, s.accounts)
	s.server, err = pion.NewServer(pion.ServerConfig{
		Realm:               realm,
		AuthHandler:         s.accounts.authenticate,
		EventHandler:        pion.EventHandler{OnChannelCreated: exchange.countChannel},
		StrictAddressFamily: true, // so that a member on IPv6 can meet one on IPv4
		InboundMTU:          maxDatagram,
		LoggerFactory:       &logging.DefaultLoggerFactory{Writer: io.Discard}, // any stranger could fill a log
		PacketConnConfigs: []pion.PacketConnConfig{
			{PacketConn: newLimitedConn(patientConn{conn}, time.Now), RelayAddressGenerator: exchange, PermissionHandler: permits},
		},
	})
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("turn: %w", err)
	}
	return s, nil
}

// Addr returns the address that the server listens on.
func (s *Server) Addr() netip.AddrPort { return s.addr }

// Grant tells a relay's member where the server is, and gives it credentials for TURN. They make
// allocations for five minutes. Those last until half a minute after the member has left.
func (s *Server) Grant(m relay.Member) relay.ICEServer {
	server := relay.ICEServer{Host: s.config.Host, Port: s.addr.Port()}
	if !s.config.STUNOnly {
		server.Username, server.Password = s.accounts.issue(m, s.config.ByteRate)
	}
	return server
}

// Close stops the server, and ends every allocation.
func (s *Server) Close() error { return s.server.Close() }

// patientConn skips failed reads, any of which would stop pion's server for good.
// Windows fails one for a datagram that is too long.
type patientConn struct{ net.PacketConn }

func (c patientConn) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		if n, from, err := c.PacketConn.ReadFrom(p); err == nil || errors.Is(err, net.ErrClosed) {
			return n, from, err
		}
	}
}
