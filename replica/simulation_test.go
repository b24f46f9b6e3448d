package replica

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/seeds"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// One seed decides the room's shape, the network, every change to the world and every fault. Then the
// world stands still, though the network stays as bad, and each client must come to hold its view.
func TestSimulatedClientsEndWithTheirViews(t *testing.T) {
	seen := map[string]int{}
	count := seeds.Run(t, 30, func(t *testing.T, seed uint64) { simulate(t, seed, seen) })
	t.Logf("%d seeds: %v", count, seen)
	for _, what := range []string{"partitions", "restarts", "reconnects", "time-outs", "moves", "transfers", "late packets", "rewinds", "messages"} {
		if count >= 30 && seen[what] == 0 {
			t.Errorf("%d seeds had no %s, so they prove little", count, what)
		}
	}
}

type simulation struct {
	*rig
	rng     *rand.Rand
	seen    map[string]int
	users   []*user
	things  []biota.Ref[thing]
	options []biota.Option
	saved   *biota.World   // what a restart begins from
	earlier biota.Snapshot // what a rewind goes back to
	calm    bool
}

// user is one person, who comes back whenever their client ends.
type user struct {
	*player
	name      string
	sent, got int // their client's messages
	echoed    int // and those that have come back

	objects map[biota.ID]bool // what its Changes add up to
}

func simulate(t *testing.T, seed uint64, seen map[string]int) {
	rng := rand.New(rand.NewPCG(seed, 7))
	s := &simulation{rng: rng, seen: seen, options: []biota.Option{biota.Tracking(biota.Mode(rng.IntN(3)))}}
	clients := 1 + rng.IntN(3)
	if seed%100 == 7 {
		clients, s.options = 64, nil
	} else if seed%20 == 3 {
		clients = 4 + rng.IntN(8)
	} else if seed%50 == 9 {
		clients, s.options = 1, append(s.options, biota.Checked())
	}
	s.rig = newRig(t, func(r *rig) {
		r.net = simnet.New(seed)
		r.config.Seats, r.config.Timeout, r.config.TickRate = clients, 2*time.Second, pick(rng, 10, 20, 20, 30)
		r.config.Budget, r.config.World = pick(rng, 6000, 20_000, 64_000, 300_000), s.newWorld(t)
		r.frame = time.Second/time.Duration(r.config.TickRate) + time.Duration(rng.IntN(4000)-2000)*time.Microsecond
	})
	s.net.SetLink(simnet.Link{
		Delay: pick[time.Duration](rng, 0, 20, 75, 150) * time.Millisecond, Jitter: pick[time.Duration](rng, 0, 30, 150) * time.Millisecond,
		Loss: pick(rng, 0, 0.05, 0.25, 0.25), Duplicate: pick(rng, 0, 0.1), Reorder: pick(rng, 0, 0.2),
	})
	for i := range clients {
		s.users = append(s.users, &user{name: fmt.Sprint("user", i)})
		s.connect(s.users[i])
	}
	s.eachFrame = s.afterFrame
	for end := time.Duration(3+rng.IntN(3)) * time.Second; s.net.Now() < end; s.step() {
		for range rng.IntN(4) {
			s.changeWorld()
		}
		if rng.IntN(20) == 0 {
			s.fault()
		}
	}
	s.calm = true
	s.net.HealAll()
	for _, u := range s.users {
		u.pad, u.every = pad{}, 0
	}
	// It must hold twice over, so that it is no passing likeness.
	for held := 0; held < 2; s.run(500 * time.Millisecond) {
		if found := s.firstDifference(); found == "" {
			held++
		} else if held = 0; s.net.Now() > 2*time.Minute {
			t.Fatal(found)
		}
	}
	for _, u := range s.users[:min(clients, 3)] {
		w, err := s.server.SeenBy(u.seat())
		if err == nil && differenceFromView(s.world(), u.seat(), w) != "" {
			t.Errorf("SeenBy: %s", differenceFromView(s.world(), u.seat(), w))
		}
		must(t, bridge.Store(u.World()).Validate())
	}
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (s *simulation) newWorld(t testing.TB) *biota.World {
	w, err := biota.NewWorld(schema, s.options...)
	must(t, err)
	return w
}

func (s *simulation) firstDifference() string {
	for _, u := range s.users {
		if c := s.server.room.seats.byUser[u.name]; !u.isIn() || c == nil || c != s.connectionOf(u.player) {
			return u.name + " is not in"
		}
		if u.echoed != u.sent {
			return fmt.Sprintf("%s has had %d of %d messages back", u.name, u.echoed, u.sent)
		}
	}
	for _, u := range s.users {
		if found := differenceFromView(s.world(), u.seat(), u.World()); found != "" {
			return u.name + ": " + found
		}
	}
	return ""
}

// connect gives a user a new client. The old one vanishes, and may hand on its world.
func (s *simulation) connect(u *user) {
	config := ClientConfig{Token: s.tokenFor(u.name), World: s.newWorld(s.t)}
	if old := u.player; old != nil {
		s.seen["reconnects"]++
		s.seen["late packets"] += int(old.Stats().Dropped.Replayed)
		if old.err = errors.New("replaced"); s.rng.IntN(2) == 0 {
			config.World = old.World()
		}
	}
	u.player, u.sent, u.got, u.echoed = s.dial(s.game, config), 0, 0, 0
	u.objects = map[biota.ID]bool{}
	u.speed = 0.98 + 0.04*s.rng.Float64()
}

func (s *simulation) afterFrame() {
	for _, m := range s.server.Messages() {
		// The server echoes each message of a user's present client.
		c, n := s.server.room.seats.at(m.Seat), m.Value.(note)
		i := slices.IndexFunc(s.users, func(u *user) bool { return c != nil && s.connectionOf(u.player) == c })
		if i >= 0 && n.Own == string(s.users[i].addr) {
			s.users[i].got++
			equal(s.t, int(n.At), s.users[i].got)
			must(s.t, s.server.Send(m.Seat, n))
		}
	}
	for _, u := range s.users {
		for _, m := range u.messages {
			u.echoed++
			s.seen["messages"]++
			equal(s.t, int(m.(note).At), u.echoed)
		}
		if u.messages = nil; u.err != nil {
			if errors.Is(u.err, ErrTimeout) {
				s.seen["time-outs"]++
			} else if !errors.Is(u.err, ErrRefused) && !errors.Is(u.err, ErrClosed) {
				s.t.Fatal(u.err)
			}
			s.connect(u)
		} else if u.isIn() {
			s.check(u)
			s.act(u)
		}
	}
}

// check holds a client to what must be true at every moment.
func (s *simulation) check(u *user) {
	w := u.World()
	if bullets := len(bulletsOf(w, u.seat())); bullets != u.actor().Flying {
		s.t.Fatalf("%s has %d bullets, and counts %d", u.name, bullets, u.actor().Flying)
	}
	if dropped := u.Stats().Dropped; dropped.Malformed > 0 {
		s.t.Fatalf("%s could not read a packet: %+v", u.name, dropped)
	}
	s.checkChanges(u)
	if s.rng.IntN(16) == 0 {
		before := w.Checksum()
		u.Draw(u.clock(s.net.Now()), func() {})
		equal(s.t, w.Checksum(), before)
	}
}

func (s *simulation) checkChanges(u *user) {
	for _, change := range u.changes {
		if created := change.Kind == biota.Created; u.objects[change.ID] == created {
			s.t.Fatalf("%s was told of %v twice", u.name, change)
		} else if created {
			u.objects[change.ID] = true
		} else {
			delete(u.objects, change.ID)
		}
	}
	u.changes = nil
	if len(u.objects) != u.World().Len() {
		s.t.Fatalf("%s has %d objects, and its Changes add up to %d", u.name, u.World().Len(), len(u.objects))
	}
}

func (s *simulation) act(u *user) {
	if s.calm || s.rng.IntN(8) != 0 {
		return
	}
	u.pad = pad{Walk: int8(s.rng.IntN(5) - 2), Fire: s.rng.IntN(3) == 0, Aim: s.someThing(), Tool: hammer}
	if s.rng.IntN(4) == 0 {
		u.sent++
		must(s.t, u.Send(note{At: float32(u.sent), Own: string(u.addr), Text: s.text(pick(s.rng, 5, 5, 5, 2000))}))
	}
}

func (s *simulation) fault() {
	u := pick(s.rng, s.users...)
	switch s.rng.IntN(12) {
	case 0, 1:
		s.seen["partitions"]++
		s.net.Cut(u.addr, "server")
	case 2:
		s.seen["partitions"]++
		s.net.Cut("server", u.addr)
	case 3:
		s.net.HealAll()
	case 4:
		if s.rng.IntN(2) == 0 {
			u.Leave()
		}
		s.connect(u)
	case 5:
		s.server.Kick(u.seat(), "for a test")
	case 6:
		s.seen["moves"]++
		u.wire.Transport = s.net.Join(transport.Addr(fmt.Sprint(u.addr, "@", s.net.Now())))
	case 7:
		u.every = pick(s.rng, 0, 200*time.Millisecond, time.Second)
	case 8, 9:
		s.saved = s.world().Clone()
	case 10:
		if s.saved != nil {
			s.seen["restarts"]++
			if s.rng.IntN(2) == 0 {
				must(s.t, s.server.Close())
			}
			s.config.World, s.saved, s.earlier = s.saved, nil, biota.Snapshot{}
			s.start()
		}
	case 11: // the host tries something, and takes it back after some ticks have gone out
		s.rewind()
	}
}

// rewind takes things back to what they were. It leaves Joins and Leaves alone, by having none meanwhile.
func (s *simulation) rewind() {
	w, players := s.world(), s.server.Stats()
	snapshot := w.Snapshot()
	defer snapshot.Release()
	for range 4 {
		s.changeWorld()
		s.changeWorld()
		s.step()
	}
	if now := s.server.Stats(); now.Joined == players.Joined && len(now.Clients) == len(players.Clients) {
		s.seen["rewinds"]++
		must(s.t, w.Restore(snapshot))
	}
}

func (s *simulation) someThing() biota.Ref[thing] {
	if len(s.things) == 0 {
		return biota.Ref[thing]{}
	}
	return pick(s.rng, s.things...)
}

func (s *simulation) text(n int) string {
	return strings.Repeat(string(rune('a'+s.rng.IntN(26))), s.rng.IntN(n))
}

func (s *simulation) number() float64 {
	if s.rng.IntN(8) == 0 {
		return pick(s.rng, math.NaN(), math.Inf(-1), 1e20, -3e38, math.Copysign(0, -1))
	}
	return s.rng.NormFloat64() * 100
}

func (s *simulation) note() note {
	return note{s.text(6), float32(s.number()), "SECRET", s.text(4), s.someThing()}
}

func (s *simulation) cell() cell {
	return cell{uint8(s.rng.IntN(3)), uint16(s.rng.Uint32()), s.rng.IntN(2) == 0}
}

// item returns a new one, or one that a thing owns already.
func (s *simulation) item(w *biota.World) biota.Own[item] {
	if t := s.someThing().Read(w); t != nil && len(t.Items) > 0 && s.rng.IntN(3) == 0 {
		return t.Items[0]
	}
	return biota.CreateOwned(w, item{s.text(5), s.rng.IntN(9), biota.CreateOwned(w, item{Worth: 5})})
}

func (s *simulation) changeWorld() {
	w, rng, ref := s.world(), s.rng, s.someThing()
	defer w.Sweep()
	for _, moving := range s.things[:min(len(s.things), 3)] {
		if t := moving.Write(w); t != nil {
			t.Pos.X, t.Exact, t.Heading = t.Pos.X+0.7, t.Exact+0.1, t.Heading+13
		}
	}
	t := ref.Write(w)
	switch choice := rng.IntN(24); {
	case t == nil || choice == 0 || len(s.things) < 4:
		s.things = slices.DeleteFunc(s.things, func(r biota.Ref[thing]) bool { return !r.Alive(w) })
		if len(s.things) < 12 {
			s.things = append(s.things, biota.Create(w, thing{SeenBy: rng.Uint64() | rng.Uint64(), Priority: rng.IntN(5), Secret: "SECRET"}))
		}
	case choice == 1:
		ref.Destroy(w)
	case choice == 2:
		s.things = append(s.things, ref.Recycle(w))
	case choice < 6:
		t.SeenBy ^= rng.Uint64()
	case choice < 8:
		t.HeldBy = rng.Uint64() & rng.Uint64()
	case choice == 8:
		*biota.Singleton[weather](w).Write(w) = weather{int16(rng.Uint32()), s.item(w), "SECRET"}
	case choice == 9 && len(t.Items) > 0 && t.Items[0].Alive(w):
		t.Items[0].Write(w).Worth++
		t.Items[0].Read(w).Next.Destroy(w)
	default:
		for range 3 {
			s.changeField(w, t)
		}
	}
}

// edit changes a slice in one of the ways that games do.
func edit[T any](rng *rand.Rand, list []T, fresh T) []T {
	switch choice := rng.IntN(8); {
	case choice == 0:
		return pick(rng, nil, []T{})
	case len(list) == 0 || choice < 4:
		return append(list, fresh)
	case choice == 4:
		return append(list[1:], fresh)
	case choice == 5:
		return list[:len(list)-1]
	}
	list[rng.IntN(len(list))] = fresh
	return list
}

func (s *simulation) changeField(w *biota.World, t *thing) {
	rng := s.rng
	switch rng.IntN(19) {
	case 0:
		t.Pos.Y, t.Exact, t.Heading = float32(s.number()), s.number(), pick(rng, uint16(rng.Uint32()), math.MaxUint16)
	case 1:
		t.Depth, t.Phase = fixed.Num(rng.Int64()>>rng.IntN(40)*pick[int64](rng, 1, -1)), complex(float32(s.number()), 1)
	case 2:
		t.On, t.Small, t.Big, t.Few[rng.IntN(3)] = !t.On, int8(rng.Uint32()), rng.Uint64()>>rng.IntN(64), int16(rng.Uint32())
	case 3:
		t.Name, t.Own, t.Secret = s.text(3), s.text(9), "SECRET"+s.text(3)
	case 4:
		t.When, t.Tool = time.Unix(rng.Int64N(1<<33), 5), pick(rng, hammer, biota.Def[tool]{})
	case 5:
		t.Friend, t.Any = s.someThing(), s.someThing().ID()
	case 6:
		t.Many[rng.IntN(len(t.Many))]++
	case 7:
		if t.Bytes = edit(rng, t.Bytes, byte(rng.Uint32())); rng.IntN(3) == 0 {
			s.seen["transfers"]++
			t.Bytes = []byte(s.text(3500) + strings.Repeat("z", 900))
		}
	case 8:
		t.Path = edit(rng, t.Path, s.number())
	case 9:
		t.Notes = edit(rng, t.Notes, s.note())
	case 10:
		if t.ByName == nil || rng.IntN(8) == 0 {
			t.ByName = map[string]note{}
		}
		t.ByName[s.text(2)] = s.note()
		delete(t.ByName, s.text(2))
	case 11:
		if t.Chain = pick(rng, nil, t.Chain, &chain{Next: t.Chain}); t.Chain != nil {
			t.Chain.N, t.Chain.Note = rng.Int32(), s.note()
		}
	case 12:
		n := s.note()
		t.Extra = pick[any](rng, nil, n, &n)
	case 13:
		t.Items = edit(rng, t.Items, s.item(w))
	case 14:
		t.Stash = edit(rng, t.Stash, s.item(w))
	case 15:
		if t.Land.Bounds().Empty() || rng.IntN(8) == 0 {
			t.Land = biota.NewGrid[uint16](1+rng.IntN(60), 20)
		}
		for range pick(rng, 1, 1, 500) {
			t.Land.Set(rng.IntN(t.Land.Bounds().Dx()), rng.IntN(20), uint16(rng.Uint32()))
		}
	case 16, 17:
		if t.Cells.Push(s.cell()); rng.IntN(3) == 0 {
			t.Cells.PopFront()
		}
	case 18:
		t.Scores.Set(rng.Int32N(6), s.cell())
		t.Scores.Delete(rng.Int32N(12))
	}
}
