package rules

import (
	"math/rand/v2"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

// arena is a game under test. Its players do nothing unless told.
type arena struct {
	w      *biota.World
	inputs []sim.Input[Input]
}

func newArena(t *testing.T, players, crowd int, opts ...biota.Option) *arena {
	w, err := Game(crowd).NewWorld(players, opts...)
	if err != nil {
		t.Fatal(err)
	}
	a := &arena{w: w, inputs: make([]sim.Input[Input], players)}
	for i := range a.inputs {
		a.inputs[i].Present = true
	}
	return a
}

// turn lets a test do what a step can, until the next tick.
func (a *arena) turn() *turn {
	t := &turn{w: a.w, match: a.match()}
	t.index()
	return t
}

func (a *arena) match() *Match { return biota.Singleton[Match](a.w).Write(a.w) }

func (a *arena) ship(player int) *Armed { return a.match().Seats[player].Ship.Write(a.w) }

func (a *arena) play(ticks int) {
	for range ticks {
		Game(0).Advance(a.w, a.inputs)
	}
}

func (a *arena) playBots(ticks int) {
	for range ticks {
		for player := range a.inputs {
			a.inputs[player].Value = Bot(a.w, player)
		}
		a.play(1)
	}
}

func (a *arena) all(s Species) (found []biota.Any[Creature]) {
	for who, creature := range biota.AllAs[Creature](a.w).Read() {
		if creature.Base().Species == s {
			found = append(found, who)
		}
	}
	return found
}

func (a *arena) events(kind EventKind) (n int) {
	for e := range biota.Events[Event](a.w) {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func (a *arena) kill(victim biota.ID) {
	thing(a.w, victim).Write(a.w).(Creature).Base().Shield = 0
	a.turn().hurt(victim, 1e6, nil)
}

func at(x, y int) fixed.Vec2 { return fixed.Vec2{X: fixed.FromInt(x), Y: fixed.FromInt(y)} }

func TestSyncOnRandomInputs(t *testing.T) {
	t.Parallel()
	biotatest.SyncTest(t, Game(12), biotatest.Players(MaxPlayers), biotatest.Ticks(400))
}

func TestSyncThroughABossWaveWithPlayersComingAndGoing(t *testing.T) {
	t.Parallel()
	game := Game(12)
	game.Setup = func(w *biota.World, players int) {
		setup(w, players, 12)
		turn := (&arena{w: w}).turn()
		turn.match.Wave, turn.match.Clock = 5, RestTicks
		turn.match.Seats[0].Charge = turn.match.FullCharge()
		turn.hatchGulper(at(100, 100))
		turn.hatchDarter(at(800, 100))
		turn.hatchSpitter(at(100, 400))
	}
	biotatest.SyncTest(t, game, biotatest.Ticks(600),
		biotatest.Inputs(func(w *biota.World, _ *rand.Rand, inputs []sim.Input[Input]) {
			for player := range inputs {
				inputs[player] = sim.Input[Input]{Value: Bot(w, player), Present: player == 0 || w.Tick()/100 != 2}
			}
		}))
}

// An inspector or an edited save can put anything in a field.
func TestStepSurvivesEditedFields(t *testing.T) {
	a := newArena(t, 2, 10, biota.Checked())
	a.turn().hatchQueen(at(200, 200))
	a.play(HatchTicks)
	minds := []Controller{nil, Pilot{Seat: 9}, Pilot{}, Gunner{}, &Matriarch{}, Glutton{}, &Charger{}}
	i := 0
	for _, creature := range biota.AllAs[Creature](a.w).Write() {
		c := creature.Base()
		c.Controller, c.Team, c.Sprite = biota.Copy(minds[i%len(minds)]), Team(i), nil
		c.Pos, c.Radius, c.Forces = at(-5000*i, 1e6), fixed.FromInt(i-3), append(c.Forces, nil)
		i++
	}
	m := a.match()
	m.Wave, m.Crowd, m.Seats = -3, -1, append(m.Seats, Seat{})
	a.playBots(RestTicks + second)
	for _, creature := range biota.AllAs[Creature](a.w).Read() {
		if c := creature.Base(); !c.Hatching() && c.Pos != inArena(c.Pos, c.Radius) {
			t.Errorf("%s is still outside the arena, at %v", c.Name, c.Pos)
		}
	}
}
