package lobby_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/internal/seeds"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/transport"
)

// Members come, go, sleep, restart and are cut off at random. Once the network has
// healed, those who are left must agree, and must have heard chat once and in order.
func TestSimulatedLobbies(t *testing.T) { seeds.Run(t, 20, simulate) }

func simulate(t *testing.T, seed uint64) {
	rng, link := rand.New(rand.NewPCG(seed, 0)), roughLink
	link.Loss = 0.35 * rng.Float64()
	p := newParty(t, seed, link, config{Players: 2 + rng.IntN(7), Timeout: 8 * time.Second, NoLatecomers: seed%5 == 0})
	var removed []*machine
	for turn := range 100 {
		guests := slices.DeleteFunc(slices.Clone(p.machines[1:]), func(m *machine) bool { return m.State() == lobby.Ended })
		if len(guests) == 0 || rng.IntN(8) == 0 {
			name := fmt.Sprint("n", rng.IntN(8)) // so that some are namesakes
			p.knock(transport.Addr(fmt.Sprint("a", turn)), config{Name: name, Invite: p.host.Invite(), Spectate: rng.IntN(5) == 0})
			continue
		}
		switch m := guests[rng.IntN(len(guests))]; rng.IntN(16) {
		case 0:
			m.Leave()
		case 1:
			if p.host.Kick(m.Self().ID) == nil {
				removed = append(removed, m)
			}
		case 2, 3:
			m.asleep = !m.asleep
		case 4:
			p.net.Cut(m.addr, "host")
		case 5:
			p.net.Cut("host", m.addr)
		case 6:
			p.net.HealAll()
		case 7:
			p.ok(p.host.Start(rng.Uint64()))
		case 8:
			p.ok(p.host.EndMatch())
		case 9:
			p.ok(p.host.SetSettings(settings{uint8(turn)}))
		case 10, 11:
			p.ok(m.SetChoice(choice{kart, rng.IntN(2) == 0}))
			m.SetReady(rng.IntN(2) == 0)
		default:
			_ = m.Say(fmt.Sprint(m.addr, " says ", turn)) // it may be too fast
		}
		p.run(time.Duration(rng.IntN(1200)) * time.Millisecond)
	}
	p.net.HealAll()
	for _, m := range p.machines {
		m.asleep = false
	}
	p.run(12 * time.Second)
	p.agree()
	p.ok(p.host.Say("the end"))
	p.run(5 * time.Second)

	said, in := p.host.heard(""), 0
	for _, m := range p.machines {
		if slices.Contains(removed, m) && m.State() != lobby.Ended {
			t.Errorf("%s was removed, and is %v", m.addr, m.State())
		}
		if errors.Is(m.err, lobby.ErrHostLeft) || errors.Is(m.err, lobby.ErrVersion) {
			t.Errorf("%s was told that %v", m.addr, m.err)
		}
		rest := said
		for _, line := range m.heard("") {
			i := slices.Index(rest, line)
			if i < 0 || slices.Contains(rest[i+1:], line) {
				t.Fatalf("%s heard %q, and the host %q", m.addr, m.heard(""), said)
			}
			rest = rest[i+1:]
		}
		if m.State() != lobby.Ended {
			in++
			equal(t, rest, "[]")
		}
	}
	// A player whose goodbye was lost keeps a seat, but only for as long as the match lasts.
	p.ok(p.host.EndMatch())
	p.step()
	equal(t, len(p.host.Members()), in)
}
