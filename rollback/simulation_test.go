package rollback_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/seeds"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// One seed decides the match's shape, the network and every fault. A phase
// of faults is followed by one without, in which everybody must get back in and
// end where an offline run of the confirmed inputs does.
func TestSimulatedMatchesEndAsTheOfflineRunDoes(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // little stays live, so it would collect all the time
	seen := map[string]int{}
	count := seeds.Run(t, 40, func(t *testing.T, seed uint64) { simulate(t, seed, rand.New(rand.NewPCG(seed, 1)), seen) })
	t.Logf("%d seeds: %v", count, seen)
	for _, what := range []string{
		"rollbacks", "cancelled events", "players left", "players rejoined", "cut off", "states loaded", "faults in a vote",
		"lone sleepers", "panics", "empty seats", "messages in faults", "messages owed", "repeated inputs", "rematches",
	} {
		if count >= 40 && seen[what] == 0 {
			t.Errorf("%d seeds had no %s, so they prove little", count, what)
		}
	}
}

type simulation struct {
	*playtest
	rng      *rand.Rand
	seen     map[string]int
	timeout  time.Duration
	groups   [][]int  // the players of each machine
	survivor *machine // never exits, so that some copy of the match survives
	names    int
	wakeAt   map[*machine]time.Duration
	whims    *rand.Rand // see simulation_whims_test.go
	vacant   []int

	// Even seeds have a state of many chunks, inputs that need many packets, and a Step that may panic.
	heavy  bool
	doomed map[*machine]bool // its next Step panics
}

func (s *simulation) upTo(d time.Duration) time.Duration {
	return time.Duration(s.rng.Int64N(int64(d) + 1))
}

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

func simulate(t *testing.T, seed uint64, whims *rand.Rand, seen map[string]int) {
	rng := rand.New(rand.NewPCG(seed, 0))
	s := &simulation{rng: rng, whims: whims, seen: seen, wakeAt: map[*machine]time.Duration{}, heavy: seed%2 == 0, doomed: map[*machine]bool{}}
	rate := pick(rng, 15, 15, 20, 20, 30, 60)
	s.timeout = 1500*time.Millisecond + s.upTo(time.Second)
	s.playtest = &playtest{
		t: t, net: simnet.New(seed), game: arena, players: 2 + rng.IntN(7), script: changingInputs(seed),
		frame: time.Second / time.Duration(rate),
		opts:  []rollback.Option{rollback.TickRate(rate), rollback.Timeout(s.timeout), rollback.ChecksumEvery(pick(rng, 1, 7, 30))},
	}
	link := simnet.Link{
		Delay: pick(rng, s.upTo(150*time.Millisecond), s.upTo(150*time.Millisecond), 150*time.Millisecond), Jitter: s.upTo(30 * time.Millisecond),
		Loss: pick(rng, 0, rng.Float64()/4, 0.25), Duplicate: rng.Float64() / 20, Reorder: rng.Float64() / 10,
	}
	s.net.SetLink(link)
	if s.heavy {
		s.game.Setup = incompressibleState(rng.IntN(100 << 10))
	}

	for _, p := range rng.Perm(s.players) {
		if last := len(s.groups) - 1; last > 0 && rng.IntN(3) == 0 {
			s.groups[last] = append(s.groups[last], p)
		} else {
			s.groups = append(s.groups, []int{p})
		}
	}
	starters, early := s.chooseVacant()
	for _, g := range slices.Concat(starters, early) {
		vacant := s.vacant
		if slices.Contains(vacant, g[0]) && whims.IntN(2) == 0 {
			vacant = nil // as one that means to rejoin lists
		}
		s.launch(g, address(g[0]), vacant)
	}
	s.survivor = pick(rng, s.machines...)
	s.until("the match starts", 30*time.Second, s.allInMatch)
	s.run(time.Second)
	if seed%4 == 0 {
		s.sleepAlone(pick(rng, s.machines...))
	}
	s.runWithFaults(4*time.Second + s.upTo(5*time.Second))
	s.heal()
	s.finish()
	s.checkStart()
	s.seen["repeated inputs"] += s.checkInputs()
	s.seen["messages owed"] += s.everybodySends(1000)                // the world now stands still
	if rollbacks := s.count(); rollbacks == 0 && len(starters) > 1 { // a lone starter may never have to guess
		t.Error("nobody rolled back")
	}
	if whims != nil && seed%5 == 0 {
		s.rematch()
	}
}

// launch starts a machine, which knows only the addresses that the match began with.
func (s *simulation) launch(local []int, addr transport.Addr, vacant []int) {
	peers := []transport.Addr{}
	for _, g := range s.groups {
		if known := address(g[0]); known != addr {
			peers = append(peers, known)
		}
	}
	window, delay := pick(s.rng, 0, 2, 8, 8, 12), s.rng.IntN(4)
	if len(s.machines) < 2 { // these have to guess, however quick the network
		window, delay = 8, 0
	}
	var m *machine
	game := s.game
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		if arena.Step(w, inputs); s.doomed[m] {
			panic(errPlanted)
		}
	}
	m = s.add(machineSpec{game: &game, addr: addr, local: local, peers: peers, delay: delay, vacant: vacant,
		opts: []rollback.Option{rollback.Window(window), rollback.ConnectTimeout(0)}})
	m.drift = (s.rng.Float64() - 0.5) / 25
	if s.heavy {
		m.SetBatchBytes(pick(s.rng, 4, 16, 64))
	}
}

// sleepAlone stops one machine while nothing else is wrong, which must cost no other its seat.
func (s *simulation) sleepAlone(sleeper *machine) {
	s.seen["lone sleepers"]++
	sleeper.asleep = true
	s.run(pick(s.rng, s.timeout-s.upTo(400*time.Millisecond), s.timeout+s.upTo(time.Second)))
	sleeper.asleep = false
	s.run(s.timeout)
	s.wantPresentThroughout(slices.Concat(sleeper.local, s.vacant)...)
}

func (s *simulation) stranger() transport.Addr {
	s.names++
	return transport.Addr(fmt.Sprint("new", s.names))
}

// restart brings back the machines that exited, each with the given chance.
func (s *simulation) restart(chance float64) {
	for _, g := range s.groups {
		held := slices.ContainsFunc(s.live(), func(m *machine) bool { return slices.Equal(m.local, g) && !m.is(rollback.Leaving) })
		if !held && s.rng.Float64() < chance {
			s.launch(g, pick(s.rng, address(g[0]), s.stranger()), nil)
		}
	}
}

func (s *simulation) runWithFaults(d time.Duration) {
	for end := s.net.Now() + d; s.net.Now() < end; s.step() {
		for _, m := range s.live() {
			m.asleep = s.net.Now() < s.wakeAt[m]
			m.dead = m.is(rollback.Ended)
			// A second failure is most dangerous while the first is being agreed on.
			if m.Voting() && s.rng.Float64() < s.frame.Seconds()/2 || m.Accepted() && s.rng.Float64() < s.frame.Seconds() {
				s.seen["faults in a vote"]++
				s.injectFault(m)
			}
		}
		s.actOnWhims()
		if s.rng.Float64() > s.frame.Seconds()*1.3 {
			continue
		}
		switch s.rng.IntN(8) {
		case 0:
			s.net.HealAll()
		case 1, 2:
			s.restart(0.7)
		case 3:
			s.launch(nil, s.stranger(), nil)
		default:
			s.injectFault(pick(s.rng, s.live()...))
		}
	}
}

func (s *simulation) injectFault(m *machine) {
	kind := s.rng.IntN(8)
	switch {
	case kind == 0 && m != s.survivor && s.heavy && s.rng.IntN(2) == 0:
		s.doomed[m] = true
	case kind == 0 && m != s.survivor:
		m.dead = true
	case kind == 1 && m != s.survivor:
		m.Leave()
		m.dead = s.rng.IntN(2) == 0 // it exits at once, or lingers
	case kind <= 2:
		s.wakeAt[m] = s.net.Now() + s.upTo(3*s.timeout)
	case kind == 3:
		s.split(append(slices.DeleteFunc(s.live(), func(*machine) bool { return s.rng.IntN(3) > 0 }), m)...)
	case kind == 4:
		s.net.Cut(m.addr, pick(s.rng, s.live()...).addr)
	default: // it is deaf or mute, to some or to all
		share := pick(s.rng, 0.5, 1)
		for _, other := range s.live() {
			if s.rng.Float64() >= share {
				continue
			}
			if kind == 5 {
				s.net.Cut(other.addr, m.addr)
			} else {
				s.net.Cut(m.addr, other.addr)
			}
		}
	}
}

func (s *simulation) heal() {
	s.net.HealAll()
	clear(s.doomed)
	for _, m := range s.machines {
		m.asleep = false
		m.dead = m.dead || m.is(rollback.Leaving) || m.is(rollback.Ended)
	}
	s.restart(1)
	everybodyPlays := func() bool {
		last := len(s.confirmed) - 1
		return s.allInMatch() && last >= 0 && !slices.ContainsFunc(s.confirmed[last], func(in sim.Input[Pad]) bool { return !in.Present })
	}
	var stuckFor time.Duration
	healedAt := len(s.confirmed)
	s.until("everybody is back", 90*time.Second, func() bool {
		if stuckFor += s.frame; !s.noQuorumPossible() {
			stuckFor = 0
		} else if stuckFor > 2*s.timeout && s.survivor.is(rollback.CutOff) {
			s.playOn()
			stuckFor, healedAt = 0, len(s.confirmed)
		}
		return everybodyPlays() && len(s.confirmed) > healedAt+20
	})
}

// noQuorumPossible reports whether too many have exited for any side to go on.
func (s *simulation) noQuorumPossible() bool {
	var newest uint64
	var taken, living uint8
	for _, m := range s.live() {
		if epoch, seats, _ := m.Seats(); epoch > newest {
			newest, taken = epoch, seats
		}
	}
	for _, m := range s.live() {
		if _, _, isMember := m.Seats(); isMember {
			for _, p := range m.local {
				living |= 1 << p & taken
			}
		}
	}
	have, of := 2*bits.OnesCount8(living), bits.OnesCount8(taken)
	return have < of || have == of && living&taken&-taken == 0
}

// playOn does what people would: one plays on, and the others join anew.
func (s *simulation) playOn() {
	s.seen["played on"]++
	for _, m := range s.live() {
		m.dead = m != s.survivor
	}
	s.survivor.PlayOn()
	s.confirmed = s.confirmed[:s.survivor.Confirmed()]
	s.restart(1)
}

// count adds what happened to s.seen.
func (s *simulation) count() (rollbacks int) {
	for _, m := range s.machines {
		stats := m.Stats()
		s.seen["panics"] += m.panics
		rollbacks += int(stats.Rollbacks)
		if stats.Dropped.Malformed+stats.Dropped.Oversized+stats.SendErrors > 0 {
			s.t.Errorf("%s: honest peers gave %+v", m.addr, stats)
		}
		for what, kind := range map[string]rollback.NoticeKind{
			"players left": rollback.PlayerLeft, "players rejoined": rollback.PlayerJoined,
			"cut off": rollback.WasCutOff, "states loaded": rollback.StateLoaded,
		} {
			s.seen[what] += len(m.noticesOf(kind))
		}
		for _, e := range m.shots {
			if e.Status == rollback.Cancelled {
				s.seen["cancelled events"]++
			}
		}
	}
	s.seen["rollbacks"] += rollbacks
	s.seen["ticks"] += len(s.confirmed)
	return rollbacks
}

// Each of these takes a path that about one seed in a thousand does, when there are no whims.
func TestSeedsWithRarePaths(t *testing.T) {
	for seed, path := range map[uint64]string{
		752:  "rows that come in a burst after a vote put a joiner behind",
		531:  "a follower's new upstream lacks its rows",
		1993: "rows arrive while the state is being downloaded",
	} {
		t.Run(path, func(t *testing.T) { simulate(t, seed, nil, map[string]int{}) })
	}
}

// With its whims, this seed has a player seated again by members of whom one has dropped its link.
func TestMessageReachesAMemberToWhichTheSenderHasNoLinkYet(t *testing.T) {
	const seed = 3430
	simulate(t, seed, rand.New(rand.NewPCG(seed, 1)), map[string]int{})
}
