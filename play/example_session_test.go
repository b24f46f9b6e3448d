package play_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/sim"
)

// A game with another engine sets these fields from its own keys.
func ExampleSession_Local() {
	type Counter struct{ N int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Counter](schema, "Counter")
	game := play.Game[int8]{
		TickRate: 10,
		Rules: sim.Game[int8]{Name: "count", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[int8]) {
			biota.Singleton[Counter](w).Write(w).N += int(inputs[0].Value)
		}},
	}
	s, err := play.Open(game, play.Options{})
	if err != nil {
		log.Fatal(err)
	}
	now := time.Now()
	frames := func(n int) int {
		for range n {
			now = now.Add(time.Second / 10)
			if err := s.Update(now, func(int) int8 { return 1 }, nil); err != nil {
				log.Fatal(s.Close(err))
			}
		}
		return biota.Singleton[Counter](s.World()).Read(s.World()).N
	}

	fmt.Println("played:", frames(11)) // the first frame only starts the clock
	s.Local().Paused = true
	fmt.Println("paused:", frames(10))
	s.Local().Rewinding = true // at twice the speed of play
	fmt.Println("rewound:", frames(3))
	if err := s.Close(nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// played: 10
	// paused: 10
	// rewound: 4
}

func ExampleSession_QuickSave() {
	type Counter struct{ N int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Counter](schema, "Counter")
	game := play.Game[int8]{
		Rules: sim.Game[int8]{Name: "count", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[int8]) {
			biota.Singleton[Counter](w).Write(w).N += int(inputs[0].Value)
		}},
	}
	dir, err := os.MkdirTemp("", "count")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	s, err := play.Open(game, play.Options{QuickSave: filepath.Join(dir, "quick.biota")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.QuickLoad())

	s.Local().Step(func(int) int8 { return 7 })
	err = s.QuickSave()
	s.Local().Step(func(int) int8 { return 100 })
	if err := s.Close(errors.Join(err, s.QuickLoad())); err != nil {
		log.Fatal(err)
	}
	fmt.Println("back at", biota.Singleton[Counter](s.World()).Read(s.World()).N)
	// Output:
	// there is no quick save yet
	// back at 7
}

// A bot records a game, and a viewer jumps into the middle of it.
func ExampleSession_Playback() {
	type Counter struct{ N int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Counter](schema, "Counter")
	game := play.Game[int8]{
		Rules: sim.Game[int8]{Name: "count", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[int8]) {
			biota.Singleton[Counter](w).Write(w).N += int(inputs[0].Value)
		}},
		Bot: func(*biota.World, int) int8 { return 2 },
	}
	dir, err := os.MkdirTemp("", "count")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "bot.replay")
	if err := play.Headless(game, play.Options{Record: path, StopAt: new(uint64(100)), Stdout: io.Discard}); err != nil {
		log.Fatal(err)
	}

	s, err := play.Open(game, play.Options{Replay: path})
	if err != nil {
		log.Fatal(err)
	}
	s.Playback().Seek(40)
	w := s.World()
	fmt.Println("tick", w.Tick(), "of", s.Playback().Player().Len(), "has", biota.Singleton[Counter](w).Read(w).N)
	if err := s.Close(nil); err != nil {
		log.Fatal(err)
	}
	// Output: tick 40 of 100 has 80
}
