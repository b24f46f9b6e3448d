package turn

import (
	"net"
	"net/netip"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/stun/v4"
	pion "github.com/pion/turn/v5"

	"github.com/biota/biota/transport/relay"
)

// testExchange opens no socket.
type testExchange struct {
	*exchange
	left chan struct{} // all members leave together
}

func withExchange(t *testing.T, config Config, test func(*testing.T, *testExchange)) {
	synctest.Test(t, func(t *testing.T) {
		if err := config.applyDefaults(); err != nil {
			t.Fatal(err)
		}
		e := &testExchange{newExchange(config, newAccounts()), make(chan struct{})}
		defer func() { close(e.left) }()
		test(t, e)
	})
}

func (e *testExchange) leave() {
	close(e.left)
	e.left = make(chan struct{})
	synctest.Wait()
}

// allocate returns nil if it is refused. from may be empty.
func (e *testExchange) allocate(id uint64, room, from string) *allocation {
	prefix, _ := netip.ParsePrefix(from)
	e.accounts.issue(relay.Member{ID: id, Room: room, From: prefix, Left: e.left}, e.config.ByteRate)
	conn, _, _ := e.AllocatePacketConn(pion.AllocateListenerConfig{Network: "udp4", UserID: strconv.FormatUint(id, 10)})
	a, _ := conn.(*allocation)
	return a
}

func TestNoAddressOfARealMachineIsPermittedOrFound(t *testing.T) {
	withExchange(t, Config{}, func(t *testing.T, e *testExchange) {
		a := e.allocate(1, "room", "")
		for _, text := range []string{
			"127.0.0.1", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.0.1", "100.64.0.1", "224.0.0.251", "255.255.255.255",
			"169.254.169.254", "100.100.100.200", "168.63.129.16", "fd00:ec2::254", // metadata services
			"::1", "::", "fe80::1", "fc00::1", "ff02::1",
			"::ffff:127.0.0.1", "::ffff:10.0.0.1", "::10.0.0.1", "::ffff:0:a00:1", // IPv4 inside IPv6
			"64:ff9b::a9fe:a9fe", "64:ff9b:1::a00:1", "2002:a00:1::", "2001::f5ff:fffe", // NAT64, 6to4, Teredo
			"64:ff9b::c000:201", "192.0.2.2", "203.0.113.1", "2001:db8::2", "",
		} {
			if ip := net.ParseIP(text); permits(nil, ip) || e.at(&net.UDPAddr{IP: ip, Port: a.addr.Port}) != nil {
				t.Errorf("%s is allowed", text)
			}
		}
		if !permits(nil, a.addr.IP) || !permits(nil, a.addr.IP.To16()) || e.at(a.addr) != a {
			t.Errorf("the allocation at %v is not allowed", a.addr)
		}
	})
}

func TestDatagramsStayInTheirRoomAndWithinTheRate(t *testing.T) {
	withExchange(t, Config{ByteRate: 10_000}, func(t *testing.T, e *testExchange) {
		a, second, b, outsider := e.allocate(1, "room", ""), e.allocate(1, "room", ""), e.allocate(2, "room", ""), e.allocate(3, "other", "")
		for range 20 {
			for _, from := range []*allocation{a, second, outsider} {
				_, _ = from.WriteTo(make([]byte, 1000), b.addr)
			}
		}
		if len(b.inbox) != 10 {
			t.Errorf("%d datagrams passed, want a second's worth from one member", len(b.inbox))
		}
	})
}

func TestAllocationsKeepToTheQuotas(t *testing.T) {
	withExchange(t, Config{Allocations: 5, PerMember: 2, PerAddress: 3}, func(t *testing.T, e *testExchange) {
		const home = "203.0.113.1/32"
		var made []*allocation
		for i, step := range []struct {
			id   uint64
			from string
			ok   bool
		}{{1, home, true}, {1, home, true}, {1, home, false}, {2, home, true}, {2, home, false}, {3, "", true}, {4, "", true}, {5, "", false}} {
			a := e.allocate(step.id, "room", step.from)
			if (a != nil) != step.ok {
				t.Fatalf("step %d: granted is %v", i, a != nil)
			}
			if a != nil {
				made = append(made, a)
			}
		}
		for _, a := range append(made, made...) {
			a.Close()
		}
		if len(e.byPort)+len(e.perMember)+len(e.perAddress) > 0 {
			t.Errorf("left over: %v, %v, %v", e.byPort, e.perMember, e.perAddress)
		}
	})
}

func TestAnAllocationEndsSoonAfterItsMemberLeavesOrWithTooManyChannels(t *testing.T) {
	withExchange(t, Config{}, func(t *testing.T, e *testExchange) {
		a, greedy := e.allocate(1, "room", ""), e.allocate(1, "room", "")
		for range maxChannels + 1 {
			e.countChannel(nil, nil, "", "", "", greedy.addr, nil, 0)
		}
		if _, _, err := greedy.ReadFrom(nil); err == nil {
			t.Error("the greedy one is open")
		}
		time.Sleep(time.Hour)
		e.leave()
		left := time.Now()
		if _, _, err := a.ReadFrom(nil); err == nil || time.Since(left) != leaveGrace {
			t.Errorf("%v after %v", err, time.Since(left))
		}
	})
}

func TestCredentialsAllocateOnlyWhileFreshAndTheMemberStays(t *testing.T) {
	withExchange(t, Config{}, func(t *testing.T, e *testExchange) {
		member := relay.Member{ID: 7, Left: e.left}
		username, password := e.accounts.issue(member, 1)
		expect := func(when string, method stun.Method, want bool) {
			t.Helper()
			_, key, ok := e.accounts.authenticate(&pion.RequestAttributes{Username: username, Method: method})
			if got := ok && string(key) == string(pion.GenerateAuthKey(username, realm, password)); got != want {
				t.Errorf("%v %s: accepted is %v", method, when, got)
			}
		}
		expect("at once", stun.MethodAllocate, true)
		time.Sleep(credentialLife + time.Second)
		expect("after expiry", stun.MethodAllocate, false)
		expect("after expiry", stun.MethodRefresh, true)
		username = "9" + username
		expect("with a later time written in", stun.MethodAllocate, false)
		username, password = e.accounts.issue(member, 1)
		expect("when renewed", stun.MethodAllocate, true)
		e.leave()
		expect("after leaving", stun.MethodAllocate, false)
	})
}
