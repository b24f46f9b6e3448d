package rollback_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

var testKey = sync.OnceValue(func() rollback.Key { return rollback.NewKey("a key for tests") })

// playtest is some machines on a simulated network. As they run, it checks that no
// two ever confirm different inputs, that every event is delivered by the rules,
// and that each node's invariants hold after every Update.
type playtest struct {
	t         testing.TB
	net       *simnet.Network
	game      sim.Game[Pad]
	players   int
	frame     time.Duration
	opts      []rollback.Option
	script    func(player int, tick uint64) Pad
	machines  []*machine
	confirmed [][]sim.Input[Pad] // the confirmed inputs, by tick
	sources   [8][]inputSource   // by player and tick
	id        uint64             // the Match.ID of new machines
	lies      bool               // messages may come that the ledger does not have
	forged    bool               // so may views, which can unseat and seat a machine within one Update
	mayFail   bool               // an error from Update is kept, not fatal
}

type machine struct {
	*rollback.Session[Pad]
	machineLedger
	id       uint64
	addr     transport.Addr
	local    []int
	delay    int
	clock    time.Time
	drift    float64
	asleep   bool
	dead     bool
	ownMatch bool // it plays a match of its own
	err      error
	panics   int // that came out of Update

	notices []rollback.Notice
	hits    []rollback.Event[Hit]
	shots   []rollback.Event[Shot]
	open    map[uint64]bool // events predicted and not yet confirmed or cancelled
	lastID  uint64
	ticks   []uint64 // that it confirmed
}

// machineSpec says how to start one machine. Its zero fields take the playtest's defaults.
type machineSpec struct {
	addr   transport.Addr
	local  []int
	vacant []int
	peers  []transport.Addr
	delay  int
	opts   []rollback.Option
	game   *sim.Game[Pad]
	key    rollback.Key
	wrap   func(transport.Transport) transport.Transport
}

func address(player int) transport.Addr { return transport.Addr(fmt.Sprint("p", player)) }

func oneWay(d time.Duration) simnet.Link { return simnet.Link{Delay: d} }

func newPlaytest(t testing.TB, players int, link simnet.Link, opts ...rollback.Option) *playtest {
	p := &playtest{t: t, net: simnet.New(1), game: arena, players: players, frame: time.Second / 60, opts: opts, script: changingInputs(1)}
	p.net.SetLink(link)
	return p
}

// playing returns a playtest with a machine for each player, once all are playing.
func playing(t testing.TB, players int, link simnet.Link, opts ...rollback.Option) *playtest {
	return newPlaytest(t, players, link, opts...).begin()
}

func (p *playtest) begin() *playtest {
	p.t.Helper()
	for i := range p.players {
		if !slices.ContainsFunc(p.machines, func(m *machine) bool { return slices.Contains(m.local, i) }) {
			p.player(i)
		}
	}
	p.until("the match starts", 10*time.Second, p.allInMatch)
	return p
}

func (p *playtest) player(i int, opts ...rollback.Option) *machine {
	return p.add(machineSpec{local: []int{i}, delay: 2, opts: opts})
}

func (p *playtest) spectator(addr transport.Addr, opts ...rollback.Option) *machine {
	return p.add(machineSpec{addr: addr, opts: opts})
}

func (p *playtest) add(spec machineSpec) *machine {
	p.t.Helper()
	if spec.addr == "" {
		spec.addr = address(spec.local[0])
	}
	if spec.peers == nil {
		for i := range p.players {
			if !slices.Contains(spec.local, i) {
				spec.peers = append(spec.peers, address(i))
			}
		}
	}
	if spec.game == nil {
		spec.game = &p.game
	}
	if spec.key == (rollback.Key{}) {
		spec.key = testKey()
	}
	for _, old := range p.machines {
		old.dead = old.dead || old.addr == spec.addr
	}
	var via transport.Transport = p.net.Join(spec.addr)
	if spec.wrap != nil {
		via = spec.wrap(via)
	}
	m := &machine{addr: spec.addr, local: spec.local, delay: spec.delay, clock: time.Unix(1e9, 0), open: map[uint64]bool{}}
	m.id, m.received = p.id, map[*machine][]int{}
	opts := slices.Concat(p.opts, []rollback.Option{
		rollback.Delay(spec.delay),
		rollback.OnConfirm(func(tick uint64, inputs []sim.Input[Pad]) { p.confirm(m, tick, inputs) }),
	}, spec.opts)
	match := rollback.Match{Players: p.players, Local: spec.local, Transport: via, Peers: spec.peers, Key: spec.key, ID: p.id, Vacant: spec.vacant}
	var err error
	if m.Session, err = rollback.New(*spec.game, match, opts...); err != nil {
		p.t.Fatal(err)
	}
	p.machines = append(p.machines, m)
	return m
}

func (p *playtest) confirm(m *machine, tick uint64, inputs []sim.Input[Pad]) {
	// Only a spectator who follows another branch may go back.
	if last := len(m.ticks) - 1; last >= 0 && tick <= m.ticks[last] && len(m.local) > 0 {
		p.t.Fatalf("%s confirmed tick %d after tick %d", m.addr, tick, m.ticks[last])
	}
	m.ticks = append(m.ticks, tick)
	switch {
	case m.ownMatch:
	case tick > uint64(len(p.confirmed)):
		p.t.Fatalf("%s confirmed tick %d, and nobody has confirmed tick %d", m.addr, tick, len(p.confirmed))
	case tick == uint64(len(p.confirmed)):
		p.confirmed = append(p.confirmed, slices.Clone(inputs))
	case !slices.Equal(p.confirmed[tick], inputs):
		p.t.Fatalf("%s confirmed %v for tick %d, and another peer %v", m.addr, inputs, tick, p.confirmed[tick])
	}
}

// nextMatch makes new machines play another match, beside those that there are.
func (p *playtest) nextMatch() {
	p.id, p.confirmed = p.id+1, nil
	clear(p.sources[:])
	for _, m := range p.machines {
		m.ownMatch = true
	}
}

func (p *playtest) live() []*machine {
	return slices.DeleteFunc(slices.Clone(p.machines), func(m *machine) bool { return m.dead })
}

func (p *playtest) step() {
	p.net.Advance(p.frame)
	for _, m := range p.machines {
		m.clock = m.clock.Add(time.Duration(float64(p.frame) * (1 + m.drift)))
		if m.dead || m.asleep {
			continue
		}
		p.update(m)
		if m.err != nil && !p.mayFail && !errors.Is(m.err, errPlanted) {
			p.t.Fatalf("%s: %v", m.addr, m.err)
		}
		if err := m.Validate(); err != nil {
			p.t.Fatalf("%s: %v", m.addr, err)
		}
		p.updateLedger(m)
		m.notices = append(m.notices, m.Notices()...)
		m.hits = slices.AppendSeq(m.hits, rollback.Events[Hit](m.Session))
		m.shots = slices.AppendSeq(m.shots, rollback.Events[Shot](m.Session))
		for e := range rollback.Events[any](m.Session) {
			p.checkEvent(m, e)
		}
	}
}

// errPlanted is the one panic that a machine recovers from.
var errPlanted = errors.New("a planted panic")

func (p *playtest) update(m *machine) {
	defer func() {
		if value := recover(); value == any(errPlanted) {
			m.panics++
		} else if value != nil {
			panic(value)
		}
	}()
	m.err = m.Update(m.clock, func(player int) Pad { return p.ask(m, player) })
}

func (p *playtest) checkEvent(m *machine, e rollback.Event[any]) {
	switch {
	case e.Status == rollback.Predicted && e.ID > m.lastID:
		m.open[e.ID], m.lastID = true, e.ID
	case e.Status != rollback.Predicted && m.open[e.ID]:
		delete(m.open, e.ID)
	default:
		p.t.Fatalf("%s: %+v is out of turn", m.addr, e)
	}
}

func (p *playtest) run(d time.Duration) {
	for range d / p.frame {
		p.step()
	}
}

// wait runs until done, and reports whether that came within the limit.
func (p *playtest) wait(limit time.Duration, done func() bool) bool {
	for end := p.net.Now() + limit; !done(); p.step() {
		if p.net.Now() > end {
			return false
		}
	}
	return true
}

func (p *playtest) until(what string, limit time.Duration, done func() bool) {
	p.t.Helper()
	if p.wait(limit, done) {
		return
	}
	for _, m := range p.live() {
		epoch, taken, isMember := m.Seats()
		p.t.Logf("%s %v is %v at tick %d, confirmed %d; epoch %d of %08b, member %v, voting %v; %v",
			m.addr, m.local, m.State(), m.World().Tick(), m.Confirmed(), epoch, taken, isMember, m.Voting(), m.notices)
	}
	p.t.Fatalf("waited %v in vain until %s", limit, what)
}

func (p *playtest) all(holds func(*machine) bool) bool {
	return !slices.ContainsFunc(p.machines, func(m *machine) bool { return !m.dead && !holds(m) })
}

func (p *playtest) allInMatch() bool {
	return p.all(func(m *machine) bool { return m.is(rollback.Playing) || m.is(rollback.Watching) })
}

// split cuts both ways between one side and everybody else.
func (p *playtest) split(side ...*machine) {
	for _, a := range side {
		for _, b := range p.machines {
			if !slices.Contains(side, b) {
				p.net.Cut(a.addr, b.addr)
				p.net.Cut(b.addr, a.addr)
			}
		}
	}
}

// finish plays a little longer, and checks every live machine against a plain
// offline run of the confirmed inputs.
func (p *playtest) finish() {
	p.t.Helper()
	var stop uint64
	for _, m := range p.live() {
		stop = max(stop, m.World().Tick()+uint64(m.delay)+10)
	}
	for _, m := range p.live() {
		m.SetStop(stop)
	}
	p.until("all confirm the last tick", time.Minute, func() bool {
		return p.all(func(m *machine) bool { return m.Confirmed() == stop })
	})
	offline, err := p.game.NewWorld(p.players)
	if err != nil {
		p.t.Fatal(err)
	}
	hits := make([][]Hit, stop)
	for tick, inputs := range p.confirmed[:stop] {
		p.game.Advance(offline, inputs)
		hits[tick] = slices.Collect(biota.Events[Hit](offline))
	}
	for _, m := range p.live() {
		if got, want := m.World().Checksum(), offline.Checksum(); got != want {
			p.t.Fatalf("%s ends at %016x and the offline run at %016x: %v", m.addr, got, want, biota.Diff(m.World(), offline))
		}
		if len(m.open) > 0 {
			p.t.Fatalf("%s has %d events that were neither confirmed nor cancelled", m.addr, len(m.open))
		}
		p.checkHits(m, hits)
	}
}

func (p *playtest) checkHits(m *machine, want [][]Hit) {
	got := map[uint64][]Hit{}
	for _, e := range m.hits {
		if e.Status == rollback.Confirmed {
			got[e.Tick] = append(got[e.Tick], e.Value)
		}
	}
	for _, tick := range m.ticks {
		if !slices.Equal(got[tick], want[tick]) {
			p.t.Fatalf("%s confirmed the hits %v at tick %d, and the offline run has %v", m.addr, got[tick], tick, want[tick])
		}
	}
}

func (m *machine) is(s rollback.State) bool { return m.State() == s }

// noticesOf returns the notices of one kind.
func (m *machine) noticesOf(kind rollback.NoticeKind) []rollback.Notice {
	return slices.DeleteFunc(slices.Clone(m.notices), func(n rollback.Notice) bool { return n.Kind != kind })
}

func (m *machine) hasNotice(kind rollback.NoticeKind) func() bool {
	return func() bool { return len(m.noticesOf(kind)) > 0 }
}

// wantPresentThroughout checks that no player but those given was ever away.
func (p *playtest) wantPresentThroughout(except ...int) {
	p.t.Helper()
	for tick, inputs := range p.confirmed {
		for player, in := range inputs {
			if !in.Present && !slices.Contains(except, player) {
				p.t.Fatalf("player %d is away at tick %d, and only %v may be", player, tick, except)
			}
		}
	}
}
