//go:build !js

package turn

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/pion/logging"
	pion "github.com/pion/turn/v5"

	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/relay"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T, config Config) *Server {
	config.Addr = "127.0.0.1:0"
	s, err := Listen(config)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// allocate checks that STUN answers, and then asks for an allocation.
func allocate(t *testing.T, s *Server, grant relay.ICEServer) (net.PacketConn, error) {
	t.Helper()
	conn, err := net.ListenPacket("udp4", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	client, err := pion.NewClient(&pion.ClientConfig{
		Conn: conn, STUNServerAddr: s.Addr().String(), TURNServerAddr: s.Addr().String(),
		Username: grant.Username, Password: grant.Password, LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard},
	})
	check(t, err)
	t.Cleanup(client.Close)
	check(t, client.Listen())
	if seen, err := client.SendBindingRequest(); err != nil || seen.String() != conn.LocalAddr().String() {
		t.Fatalf("STUN saw %v at %v: %v", conn.LocalAddr(), seen, err)
	}
	relayed, err := client.Allocate()
	if err == nil {
		t.Cleanup(func() { relayed.Close() })
	}
	return relayed, err
}

func TestMembersOfARoomReachEachOtherAndNobodyElseAllocates(t *testing.T) {
	s := listen(t, Config{})
	member := func(id uint64) relay.ICEServer {
		return s.Grant(relay.Member{ID: id, Room: "room", Left: t.Context().Done()})
	}
	a, err := allocate(t, s, member(1))
	check(t, err)
	b, err := allocate(t, s, member(2))
	check(t, err)
	// These writes go to the server alone. The first lets a's datagrams in.
	_, err = b.WriteTo(nil, a.LocalAddr())
	check(t, err)
	_, err = a.WriteTo([]byte("hello"), b.LocalAddr())
	check(t, err)
	check(t, b.SetReadDeadline(time.Now().Add(tt.Limit)))
	buf := make([]byte, 100)
	if n, from, err := b.ReadFrom(buf); err != nil || string(buf[:n]) != "hello" || from.String() != a.LocalAddr().String() {
		t.Errorf("%q from %v: %v", buf[:n], from, err)
	}
	if _, err := a.WriteTo(nil, net.UDPAddrFromAddrPort(s.Addr())); err == nil || !strings.Contains(err.Error(), "403") {
		t.Errorf("naming the test's own server as a peer: %v", err)
	}
	if _, err := allocate(t, s, relay.ICEServer{Username: member(1).Username, Password: member(2).Password}); err == nil {
		t.Error("a wrong password got an allocation")
	}
}

func TestSTUNOnlyGivesNoCredentials(t *testing.T) {
	s := listen(t, Config{STUNOnly: true, Host: "stun.example.com"})
	grant := s.Grant(relay.Member{ID: 1})
	if grant != (relay.ICEServer{Host: "stun.example.com", Port: s.Addr().Port()}) {
		t.Errorf("%+v", grant)
	}
	if _, err := allocate(t, s, grant); err == nil {
		t.Error("it got an allocation")
	}
}

func TestASettingOutOfRangeIsRefusedByName(t *testing.T) {
	for want, config := range map[string]Config{
		"allocations is 60001":        {Allocations: 60_001},
		"member's allocations is -1":  {PerMember: -1},
		"address's allocations is -1": {PerAddress: -1},
		"byte rate is 100":            {ByteRate: 100},
		`"a b" is not a host`:         {Host: "a b"},
	} {
		if err := config.applyDefaults(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}
