package online

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

const (
	second = rules.TickRate
	floor  = 64 // the row of the ground, and the first of a region
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// field is a server and its clients, 100 ms apart and back, in a flat world of stone.
type field struct {
	*testing.T
	net     *simnet.Network
	secret  replica.Secret
	server  *replica.Server[rules.Input]
	w       *biota.World // the server's
	players []*player
}

type player struct {
	*replica.Client[rules.Input]
	play   func() rules.Input // nil to stand still
	events []rules.Event      // predicted and received
}

func newField(t *testing.T) *field {
	w, err := biota.NewWorld(Game.Schema)
	must(t, err)
	land := biota.Singleton[rules.Land](w).Write(w)
	land.Width, land.Height = 8*64, 16*64
	for i := range int32(8 * 3) {
		biota.All[rules.Region](w).Build(func(r *rules.Region) {
			r.Corner = rules.Cell{X: i % 8 * 64, Y: i / 8 * 64}
			r.Tiles = biota.NewGrid[rules.Tile](64, 64)
			for n := 0; r.Corner.Y >= floor && n < 64*64; n++ {
				r.Tiles.Set(n%64, n/64, rules.Stone)
			}
		})
	}
	f := &field{T: t, net: simnet.New(1), secret: replica.NewSecret(), w: w}
	f.net.SetLink(simnet.Link{Delay: 50 * time.Millisecond})
	game := Telling(func(seat int, m any) error { return f.server.Send(seat, m) })
	f.server, err = replica.NewServer(game, replica.ServerConfig{Seats: 4, Transport: f.net.Join("server"), Secret: f.secret, World: w, TickRate: second})
	must(t, err)
	return f
}

func (f *field) now() time.Time { return time.Unix(0, 0).Add(f.net.Now()) }

// join returns once the player has landed, and its inputs come on time.
func (f *field) join(name string) *player {
	client, err := replica.NewClient(Game, replica.ClientConfig{
		Transport: f.net.Join(transport.Addr(fmt.Sprint(name, f.net.Now()))), Server: "server", Token: replica.NewToken(f.secret, "", name, f.now().Add(time.Minute)),
	})
	must(f.T, err)
	p := &player{Client: client}
	f.players = append(f.players, p)
	f.run(3 * second)
	p.events = nil
	return p
}

func (f *field) leave(p *player) {
	p.Leave()
	f.players = slices.DeleteFunc(f.players, func(other *player) bool { return other == p })
	f.run(second / 2)
}

func (f *field) run(ticks int) {
	for range ticks {
		f.net.Advance(time.Second/second + 1)
		must(f.T, f.server.Update(f.now()))
		for _, p := range f.players {
			must(f.T, p.Update(f.now(), p.play))
			p.events = slices.AppendSeq(p.events, replica.Events[rules.Event](p.Client))
			for _, m := range p.Messages() {
				p.events = append(p.events, m.Value.(rules.Event))
			}
		}
	}
}

// hold plays one input for a while, and then waits for all to settle.
func (f *field) hold(p *player, ticks int, in rules.Input) {
	p.play = func() rules.Input { return in }
	f.run(ticks)
	p.play = nil
	f.run(second)
}

func (p *player) heard(kind rules.EventKind) (n int) {
	for _, e := range p.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func moleIn(w *biota.World, name string) *rules.Player {
	for _, p := range biota.All[rules.Player](w).Read() {
		if p.Name == name {
			return p
		}
	}
	return nil
}

var digDown = rules.Input{Dig: true, Aim: rules.Aim{Y: 16}}

func TestOthersSeeAndHearAMoleButNotWhatItCarries(t *testing.T) {
	f := newField(t)
	ann, bob := f.join("ann"), f.join("bob")
	f.hold(ann, 2*second, digDown)

	own, seen, rocks := moleIn(ann.World(), "ann"), moleIn(bob.World(), "ann"), moleIn(f.w, "ann").Count(rules.Rock)
	if rocks <= 10 || own.Count(rules.Rock) != rocks {
		t.Errorf("ann has %d rocks on the server, and sees %d", rocks, own.Count(rules.Rock))
	}
	if seen.Bag.Len() != 0 || seen.Camp != (rules.Cell{}) || !seen.Pos.Within(own.Pos, fixed.One/50) {
		t.Errorf("bob sees ann as %+v", seen)
	}
	dug := int(rocks - 10)
	if ann.heard(rules.Dug) != dug || ann.heard(rules.Gained) != dug || bob.heard(rules.Dug) != dug || bob.heard(rules.Gained) != 0 {
		t.Errorf("of %d tiles, ann heard %v\nand bob %v", dug, ann.events, bob.events)
	}
}

func TestTerrainAndMolesComeAndGoWithDistance(t *testing.T) {
	f := newField(t)
	ann, _ := f.join("ann"), f.join("bob")
	behind, ahead := rules.Cell{X: 200, Y: floor}, rules.Cell{X: 330, Y: floor}
	sees := func(c rules.Cell) bool { return rules.TerrainOf(ann.World()).At(c) == rules.Stone }
	if !sees(behind) || sees(ahead) || moleIn(ann.World(), "bob") == nil {
		t.Error("at home, ann does not have just what is near")
	}
	f.hold(ann, 7*second, rules.Input{Move: 1})
	if sees(behind) || !sees(ahead) || moleIn(ann.World(), "bob") != nil {
		t.Errorf("at %v, ann does not have just what is near", moleIn(f.w, "ann").Pos)
	}
}

func TestAMolesOwnDeedsShowAtOnceAndNeedNoCorrection(t *testing.T) {
	f := newField(t)
	ann := f.join("ann")
	before, below := ann.Stats().Corrections, rules.CellAt(moleIn(f.w, "ann").Pos).Add(0, 1)
	ann.play = func() rules.Input { return digDown }
	for i := 0; i < second && ann.heard(rules.Dug) == 0; i++ {
		f.run(1)
	}
	if rules.TerrainOf(ann.World()).At(below) != rules.Air || rules.TerrainOf(f.w).At(below) != rules.Stone {
		t.Fatal("the hole is not on the client before it is on the server")
	}

	// The way leads into regions that had not arrived at its start.
	for _, in := range []rules.Input{
		digDown, {Use: rules.Torch}, {Move: 1, Dig: true, Aim: rules.Aim{X: 16}}, {Move: -1, Jump: true}, {Move: -1, Jump: true},
		{Throw: true, Aim: rules.Aim{X: 16, Y: -9}}, {Use: rules.Rock, Aim: rules.Aim{X: 32}},
	} {
		ann.play = func() rules.Input { return in }
		f.run(second)
	}
	f.hold(ann, 8*second, rules.Input{Move: -1, Jump: true})
	if n := ann.Stats().Corrections - before; n != 0 {
		t.Errorf("there were %d corrections", n)
	}
	if p := moleIn(f.w, "ann"); p.Pos != moleIn(ann.World(), "ann").Pos || p.Pos.X.Int() > 192 || ann.heard(rules.Built) < 2 || ann.heard(rules.Thrown) == 0 {
		t.Errorf("ann ended at %v, after %v", p.Pos, ann.events)
	}
}

// A bat rises fast past ann. She throws as it is drawn level with her, when on the server it is long gone.
func TestARockHitsWhatItsThrowerSaw(t *testing.T) {
	for _, saysWhen := range []bool{true, false} {
		f := newField(t)
		ann := f.join("ann")
		from, rise := moleIn(f.w, "ann").Pos, fixed.Vec2{Y: -fixed.One / 5}
		bat := biota.Create(f.w, rules.Creature{Species: rules.Bat, Health: 3})
		for i := range second {
			// It is moved by hand, and stunned so that it does not steer or bite.
			c := bat.Write(f.w)
			c.Pos, c.Stunned = from.Add(fixed.Vec2{X: fixed.One, Y: rise.Y * fixed.Num(i-second/2)}), 2
			ann.play = nil
			ann.Draw(f.now(), func() {
				if seen := bat.Read(ann.World()); seen != nil && seen.Pos.Y-from.Y < fixed.Half && ann.heard(rules.Thrown) == 0 {
					ann.play = func() rules.Input {
						in := rules.Input{Throw: true, Aim: rules.Aim{X: 16}}
						if saysWhen {
							in.Drawn = ann.Drawn()
						}
						return in
					}
				}
			})
			f.run(1)
		}
		if hit := bat.Read(f.w).Health < 3; hit != saysWhen || ann.heard(rules.Thrown) != 1 {
			t.Errorf("with Drawn in the input %v, a hit is %v, after %v", saysWhen, hit, ann.events)
		}
	}
}

func TestAUserWhoReturnsGetsTheirMoleBack(t *testing.T) {
	f := newField(t)
	ann := f.join("ann")
	f.hold(ann, second, digDown)
	pos, rocks := moleIn(f.w, "ann").Pos, moleIn(f.w, "ann").Count(rules.Rock)
	f.leave(ann)

	bob := f.join("bob") // in the seat that she had
	if moleIn(bob.World(), "ann") != nil || moleIn(bob.World(), "bob").Count(rules.Rock) != 10 {
		t.Error("bob sees the mole that is away, or has its rocks")
	}
	if back := moleIn(f.join("ann").World(), "ann"); back.Pos != pos || back.Count(rules.Rock) != rocks || rocks == 10 {
		t.Errorf("ann left %d rocks at %v, and is back as %+v", rocks, pos, back)
	}
}
