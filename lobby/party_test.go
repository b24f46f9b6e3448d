package lobby_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

const frame = 20 * time.Millisecond

type (
	settings struct{ Laps uint8 }
	choice   struct {
		Car    biota.Def[car]
		Manual bool
	}
	car    struct{ Speed int }
	config = lobby.Config[settings, choice]

	// race is the whole state of the game.
	race struct {
		Speed, Distance [8]int
		Luck            uint64
	}
)

var (
	cars  = biota.NewCatalog[car]("Cars")
	kart  = cars.Add("kart", car{3})
	truck = cars.Add("truck", car{5})

	racing = sim.Game[uint8]{Name: "racing", Version: 1, Schema: raceSchema(cars), Step: func(w *biota.World, inputs []sim.Input[uint8]) {
		r := biota.Singleton[race](w).Write(w)
		r.Luck ^= w.Rand().Uint64()
		for p, in := range inputs {
			if in.Present {
				r.Distance[p] += 1 + r.Speed[p]*int(in.Value)
			}
		}
	}}

	roughLink = simnet.Link{Delay: 30 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.15, Duplicate: 0.1, Reorder: 0.2}
)

func raceSchema(c *biota.Catalog[car]) *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterSingleton[race](s, "Race")
	biota.RegisterCatalog(s, c)
	return s
}

// party is some machines, on a simulated network unless a test gives them other transports.
type party struct {
	*testing.T
	net      *simnet.Network
	now      time.Time
	machines []*machine
	host     *machine
	invite   lobby.Invite // the first
	plays    bool         // machines open a session for each match
	realTime bool         // each frame gives sockets the time to deliver
}

// machine is a game's loop.
type machine struct {
	*lobby.Lobby[settings, choice]
	addr   transport.Addr
	asleep bool
	err    error
	log    []string

	match   lobby.Match[settings, choice]
	session *rollback.Session[uint8]
}

func newParty(t *testing.T, seed uint64, link simnet.Link, c config) *party {
	p := &party{T: t, net: simnet.New(seed), now: time.Unix(1, 0), invite: c.Invite}
	p.net.SetLink(link)
	if p.invite.Addrs == nil {
		p.invite = lobby.NewInvite("host")
	}
	c.Invite, c.Name = p.invite, "Host"
	if c.Transport == nil {
		c.Transport = p.net.Join(p.invite.Addrs[0])
	}
	p.host = p.add(p.invite.Addrs[0], must(lobby.Host(racing, c)))
	return p
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (p *party) add(addr transport.Addr, l *lobby.Lobby[settings, choice]) *machine {
	m := &machine{Lobby: l, addr: addr}
	p.machines = append(p.machines, m)
	return m
}

// knock starts a guest, which has the first invite unless c has one.
func (p *party) knock(addr transport.Addr, c config) *machine {
	if c.Invite.Addrs == nil {
		c.Invite = must(lobby.ParseInvite(p.invite.String()))
	}
	if c.Transport == nil {
		c.Transport = p.net.Join(addr)
	}
	return p.add(addr, must(lobby.Join(racing, c)))
}

// enter returns a guest that is in.
func (p *party) enter(addr transport.Addr, c config) *machine {
	p.Helper()
	m := p.knock(addr, c)
	p.until(string(addr)+" is answered", func() bool { return m.State() != lobby.Connecting })
	p.ok(m.err)
	return m
}

func (p *party) join(name string) *machine {
	p.Helper()
	return p.enter(transport.Addr(strings.ToLower(name)), config{Name: name})
}

func (p *party) step() {
	p.now = p.now.Add(frame)
	p.net.Advance(frame)
	if p.realTime {
		time.Sleep(frame / 4)
	}
	for _, m := range p.machines {
		if m.asleep {
			continue
		}
		m.err = m.Update(p.now)
		for _, e := range m.Events() {
			m.log = append(m.log, e.String())
		}
		if p.plays {
			p.play(m)
		}
	}
}

// lastTick is where the matches stop.
const lastTick = 900

func (p *party) play(m *machine) {
	if match, ok := m.Match(); ok && match.ID != m.match.ID {
		world := must(racing.NewWorld(match.Players, biota.Seed(match.Seed)))
		for i, seat := range match.Seats {
			if seat.Taken && !seat.Choice.Car.IsNil() {
				biota.Singleton[race](world).Write(world).Speed[i] = seat.Choice.Car.Get().Speed * int(match.Settings.Laps)
			}
		}
		m.match = match
		m.session = must(rollback.New(racing, match.Match, rollback.World(world), rollback.StopAt(lastTick)))
	} else if !ok && m.session != nil {
		m.session.Leave()
	}
	if m.session != nil {
		if err := m.session.Update(p.now, func(player int) uint8 { return uint8(p.now.Second() + player) }); err != nil {
			p.Fatalf("%s: %v", m.addr, err)
		}
	}
}

func (p *party) run(d time.Duration) {
	for range d / frame {
		p.step()
	}
}

// until runs for up to a minute.
func (p *party) until(what string, done func() bool) {
	p.Helper()
	for end := p.now.Add(time.Minute); !done(); p.step() {
		if p.now.After(end) {
			for _, m := range p.machines {
				p.Logf("%s (asleep: %v, %v, %v): %s", m.addr, m.asleep, m.State(), m.err, m.view())
			}
			p.Fatalf("it never came about that %s", what)
		}
	}
}

// view is what should be the same for all members.
func (m *machine) view() string {
	members := m.Members()
	for i := range members {
		members[i].Local = false
	}
	return fmt.Sprint(m.State(), m.Players(), m.Settings(), m.Invite(), members)
}

// agree runs until everybody who is in sees what the host sees.
func (p *party) agree() {
	p.Helper()
	p.step()
	p.until("all agree", func() bool {
		return !slices.ContainsFunc(p.machines, func(m *machine) bool {
			return !m.asleep && m.State() != lobby.Ended && m.view() != p.host.view()
		})
	})
}

// fails runs until a member's lobby ends, with an error that is want and no other.
func (p *party) fails(m *machine, want error, text string) {
	p.Helper()
	p.until(string(m.addr)+" fails", func() bool { return m.err != nil })
	isOnly(p.T, m.err, want, text)
	equal(p.T, m.State(), lobby.Ended)
}

func isOnly(t *testing.T, err, want error, text string) {
	t.Helper()
	for _, kind := range []error{
		lobby.ErrMistyped, lobby.ErrCut, lobby.ErrStale, lobby.ErrFull, lobby.ErrStarted, lobby.ErrVersion,
		lobby.ErrKicked, lobby.ErrReplaced, lobby.ErrHostLeft, lobby.ErrHostSilent, lobby.ErrNotHost, lobby.ErrTooLong, lobby.ErrTooFast,
	} {
		if err == nil || errors.Is(err, kind) != errors.Is(want, kind) || !strings.Contains(err.Error(), text) {
			t.Fatalf("got the error %q, want %q with %q", err, want, text)
		}
	}
}

func (p *party) ok(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *party) cut(m *machine) {
	p.net.Cut(m.addr, p.host.addr)
	p.net.Cut(p.host.addr, m.addr)
}

func (m *machine) names() string {
	var names []string
	for _, member := range m.Members() {
		names = append(names, fmt.Sprint(member.Seat, ":", member.Name))
	}
	return strings.Join(names, ", ")
}

// heard returns the lines of chat in the log that start with prefix.
func (m *machine) heard(prefix string) []string {
	return slices.DeleteFunc(slices.Clone(m.log), func(line string) bool { return !strings.HasPrefix(line, "<"+prefix) })
}

// equal compares two values as they print.
func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("got %q, want %q", fmt.Sprint(got), fmt.Sprint(want))
	}
}
