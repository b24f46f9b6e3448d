//go:build !js

package channel

import (
	"net"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/stun/v4"
)

// These tests open no socket: they look at what the port decides to send.

var (
	client   = netip.MustParseAddrPort("203.0.113.1:5000")
	stranger = netip.MustParseAddrPort("203.0.113.2:5000")
	record   = []byte{23, 0xfe, 0xfd, 0}
)

func probe(user, password string) []byte {
	return stun.MustBuild(stun.BindingRequest, stun.TransactionID, stun.NewUsername(user+":theirs"), stun.NewShortTermIntegrity(password)).Raw
}

func TestASlotSendsOnlyToTheFirstAddressThatShowedItsCredentials(t *testing.T) {
	var sentTo []netip.AddrPort
	p := NewPort(func(d []byte, to netip.AddrPort) (int, error) {
		sentTo = append(sentTo, to)
		return len(d), nil
	}, 100)
	s := p.newSlot()
	conn, _ := s.GetConn("", s.GetListenAddresses()[0])
	private := &net.UDPAddr{IP: net.IPv4(10, 0, 0, 1), Port: 53}

	p.Take(stranger, probe(s.user, "wrong"))
	p.Take(stranger, probe("wrong", s.password))
	p.Take(stranger, probe(s.user, s.password)[:24])
	if _, _ = conn.WriteTo(record, private); len(sentTo)+len(s.waiting) > 0 {
		t.Fatalf("before any good probe it sent to %v, and took %d datagrams", sentTo, len(s.waiting))
	}
	p.Take(client, probe(s.user, s.password))
	p.Take(stranger, probe(s.user, s.password))
	p.Take(stranger, record)
	if _, _ = conn.WriteTo(record, private); !slices.Equal(sentTo, []netip.AddrPort{client}) || len(s.waiting) != 1 {
		t.Fatalf("it sent to %v, and took %d datagrams", sentTo, len(s.waiting))
	}

	thief := p.newSlot()
	if p.Take(client, probe(thief.user, thief.password)); p.byAddr[client] != s {
		t.Error("another slot took the address")
	}
}

func TestAClosedSlotsLastRecordsAreDroppedAndThenItIsForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPort(nil, 100)
		p.newSlot().Close() // one that was never pinned
		for range 2 {       // the address can be used again at once
			s := p.newSlot()
			p.Take(client, probe(s.user, s.password))
			if s.Close(); !p.Take(client, record) || len(s.waiting) != 1 {
				t.Fatalf("a late record reached the game or the slot, where %d wait", len(s.waiting))
			}
		}
		if time.Sleep(2 * linger); p.Take(client, record) || len(p.byAddr)+len(p.byUser) > 0 {
			t.Errorf("closed slots are kept: %v %v", p.byAddr, p.byUser)
		}
	})
}

func TestTheGamesPacketsPassEvenFromAPinnedAddress(t *testing.T) {
	p := NewPort(nil, 100)
	s := p.newSlot()
	p.Take(client, probe(s.user, s.password))
	if p.Take(client, []byte("a packet of the game, of some length")) || p.Take(client, nil) || p.Take(stranger, record) || !p.Take(client, record) {
		t.Error("the port took the wrong datagrams")
	}
}

func TestASlotBoundsAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for rate, want := range map[int]int{10: 10, 10_000: maxWaiting} {
			p := NewPort(nil, rate)
			s := p.newSlot()
			for range 500 {
				p.Take(client, probe(s.user, s.password))
			}
			if len(s.waiting) != want {
				t.Errorf("at a rate of %d, %d datagrams wait, want %d", rate, len(s.waiting), want)
			}
		}
	})
}
