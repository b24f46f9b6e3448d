// Package rules is the whole game but for its looks. All that it remembers is in the world,
// and all its arithmetic is exact, so every machine plays the same game from the same inputs.
package rules

import (
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

// Width and Height are the arena's size in pixels.
const Width, Height = 960, 540

// Lengths are in pixels, and times in ticks.
const px, second = fixed.One, 60

// Game is the rules. Raise Version whenever they change, so that older replays and peers are refused.
var Game = sim.Game[Input]{Name: "stardust", Version: 1, Schema: schema(), Setup: setup, Step: step}

// Input is what one player does in one tick. Each direction is -1, 0 or 1.
type Input struct{ X, Y int8 }

// Settings are what the host picks in the lobby.
type Settings struct {
	Goal int // the stars that win a round
}

// Choice is what each player picks there.
type Choice struct{ Hull Hull }

// Hull is a kind of ship.
type Hull string

// The hulls. A heavy ship is slower, but it reaches further and wins a bump.
const (
	Quick Hull = "Quick"
	Heavy Hull = "Heavy"
)

// Match is the world's one object of its type.
type Match struct {
	Settings Settings
	Ships    []biota.Own[Ship] // one for each seat
	Winner   biota.Ref[Ship]   // nil while the round goes on
	WonFor   int               // ticks
}

// Ship is a player.
type Ship struct {
	Pos   fixed.Vec2 `biota:"lerp"` // drawn smoothly between ticks
	Vel   fixed.Vec2
	Hull  Hull
	Score int
	Here  bool // false while nobody has its seat
}

// Star is worth a point.
type Star struct{ Pos fixed.Vec2 }

// Caught is an event: something for the screen to show, and no part of the state.
type Caught struct {
	Pos    fixed.Vec2
	Player int
}

func schema() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterSingleton[Match](s, "Match")
	biota.Register[Ship](s, "Ship")
	biota.Register[Star](s, "Star")
	return s
}

// setup starts a game that has no lobby.
func setup(w *biota.World, players int) {
	Start(w, Settings{Goal: 10}, slices.Repeat([]Choice{{Hull: Quick}}, players))
}

// Start fills a new world, with a ship for each choice.
func Start(w *biota.World, settings Settings, choices []Choice) {
	m := biota.Singleton[Match](w).Write(w)
	m.Settings = settings
	for seat, choice := range choices {
		pos := fixed.Vec2{X: fixed.Ratio(Width*(seat+1), len(choices)+1), Y: Height * px / 2}
		m.Ships = append(m.Ships, biota.CreateOwned(w, Ship{Pos: pos, Hull: choice.Hull}))
	}
	for range 3 {
		biota.Create(w, Star{Pos: anywhere(w)})
	}
}

// anywhere returns a random place. The world's random numbers are saved and rolled back with it.
func anywhere(w *biota.World) fixed.Vec2 {
	return fixed.Vec2{X: fixed.Random(w.Rand(), 40*px, (Width-40)*px), Y: fixed.Random(w.Rand(), 80*px, (Height-60)*px)}
}

// MatchOf returns the match, to read.
func MatchOf(w *biota.World) *Match { return biota.Singleton[Match](w).Read(w) }

// Players returns the number of seats.
func Players(w *biota.World) int { return len(MatchOf(w).Ships) }
