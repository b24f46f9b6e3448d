package play_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/sim"
)

// A game's whole loop. With other flags the same lines play a replay or a network match.
func Example() {
	type Ball struct {
		X float64 `biota:"lerp"`
	}
	type Kicked struct{ By int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Ball](schema, "Ball")
	rules := sim.Game[bool]{Name: "kick", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[bool]) {
		for player, kick := range inputs {
			if kick.Value {
				biota.Singleton[Ball](w).Write(w).X += 10
				biota.Emit(w, Kicked{By: player})
			}
		}
	}}
	args, now := []string{"-ticks", "1", "-players", "2"}, time.Now()

	game := play.Game[bool]{Rules: rules, MaxPlayers: 4, Online: play.Rollback[bool]{}}
	options, err := play.Parse(game, args, os.Stdout, os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	s, err := play.Open(game, options)
	if err != nil {
		log.Fatal(err)
	}
	for w := s.World(); err == nil && !s.Status().Done; now = now.Add(25 * time.Millisecond) {
		err = s.Update(now, func(player int) bool { return player == 1 }, nil)
		for e := range play.Events[Kicked](s) {
			fmt.Println("a thud from player", e.By)
		}
		s.Draw(now, func() { fmt.Println("the ball is at", biota.Singleton[Ball](w).Read(w).X) })
	}
	if err := s.Close(err); err != nil {
		log.Fatal(err)
	}
	// Output:
	// the ball is at 0
	// a thud from player 1
	// the ball is at 5
}

// Bots play a command line, with no window.
func ExampleMain() {
	rules := sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}
	code := play.Main(play.Game[bool]{Rules: rules}, []string{"-load", "a", "-replay", "b"}, os.Stdout, os.Stdout)
	fmt.Println("exit code", code)
	// Output:
	// idle: a replay holds its own start: leave out -load or -replay
	// exit code 2
}

// A lobby with a setting and a choice, as a game with its own screens would drive it.
func ExampleMenu() {
	type Settings struct{ Laps int }
	type Choice struct{ Car string }
	rules := sim.Game[bool]{Name: "race", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}

	menu := play.Menu[Settings, Choice]{
		Settings: []play.Field[Settings]{play.Pick("Laps", func(s *Settings) *int { return &s.Laps }, 3, 5, 10)},
		Choice:   []play.Field[Choice]{play.Pick("Car", func(c *Choice) *string { return &c.Car }, "Beetle", "Rocket")},
		Setup: func(w *biota.World, settings Settings, choices []Choice) {
			fmt.Println(settings.Laps, "laps for", choices) // a real game fills w here
		},
	}
	game := play.Game[bool]{Rules: rules, MaxPlayers: 2, Online: play.Rollback[bool]{Menu: menu}}

	s, err := play.Open(game, play.Options{Network: play.Network{Host: true, Listen: "127.0.0.1:0"}, Stdout: io.Discard, Stderr: io.Discard})
	if err != nil {
		log.Fatal(err)
	}
	err = errors.Join(s.Lobby().SetChoice(play.Answers{1}), s.Lobby().StartNext(), s.Update(time.Now(), func(int) bool { return false }, nil))
	if err := s.Close(err); err != nil {
		log.Fatal(err)
	}
	// Output: 3 laps for [{Rocket} {Beetle}]
}

// A flag of the game's own joins the usual ones.
func ExampleParse() {
	var hard bool
	game := play.Game[bool]{
		Rules: sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}},
		Flags: func(fs *flag.FlagSet) { fs.BoolVar(&hard, "hard", false, "play with one life") },
	}
	for _, args := range [][]string{{"-hard", "-load", "slot1.biota"}, {"-soft"}} { // a real game gives os.Args[1:]
		options, err := play.Parse(game, args, os.Stdout, os.Stderr)
		if err != nil {
			fmt.Println("exit code", play.ExitCode(game.Rules.Name, err, os.Stdout))
			continue
		}
		fmt.Println(hard, options.Load)
	}
	// Output:
	// true slot1.biota
	// idle: flag provided but not defined: -soft: -h lists the flags
	// exit code 2
}
