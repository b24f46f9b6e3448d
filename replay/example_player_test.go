package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

func ExamplePlayer_Update() {
	type Shot struct{ Tick uint64 }
	game := sim.Game[int]{Name: "demo", Schema: biota.NewSchema(), Step: func(w *biota.World, inputs []sim.Input[int]) {
		biota.Emit(w, Shot{w.Tick()})
	}}
	w, err := game.NewWorld(1)
	if err != nil {
		panic(err)
	}

	var file bytes.Buffer
	rec, err := replay.NewRecorder(&file, game, w, 1)
	if err != nil {
		panic(err)
	}
	for range 60 {
		if err := rec.Advance([]sim.Input[int]{{Value: 1, Present: true}}); err != nil {
			panic(err)
		}
	}
	if err := rec.Close(); err != nil {
		panic(err)
	}
	f, err := replay.NewFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		panic(err)
	}

	p, err := replay.NewPlayer(f, game, w)
	if err != nil {
		panic(err)
	}
	p.SetSpeed(2)

	// In each frame:
	elapsed := time.Second / 60
	err = p.Update(elapsed, func() {
		for shot := range biota.Events[Shot](w) {
			fmt.Println("play the sound of tick", shot.Tick)
		}
	})
	if err != nil {
		log.Print(err) // playback has paused
	}
	p.Interpolate(func() { fmt.Println("draw", p.Position(), "of", p.Len()) })
	// Output:
	// play the sound of tick 0
	// play the sound of tick 1
	// draw 2 of 60
}

func ExampleDivergence() {
	type Score struct{ Points int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Score](schema, "Score")
	bonus := 1
	game := sim.Game[int]{Name: "demo", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[int]) {
		biota.Singleton[Score](w).Write(w).Points += bonus * inputs[0].Value
	}}
	w, err := game.NewWorld(1)
	if err != nil {
		panic(err)
	}

	var file bytes.Buffer
	rec, err := replay.NewRecorder(&file, game, w, 1)
	if err != nil {
		panic(err)
	}
	for range 100 {
		if err := rec.Advance([]sim.Input[int]{{Value: 1, Present: true}}); err != nil {
			panic(err)
		}
	}
	if err := rec.Close(); err != nil {
		panic(err)
	}
	f, err := replay.NewFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		panic(err)
	}

	bonus = 2 // the rules change after the recording
	p, err := replay.NewPlayer(f, game, w)
	if err != nil {
		panic(err)
	}
	for err == nil {
		err = p.Step()
	}
	if d, ok := errors.AsType[*replay.Divergence](err); ok {
		fmt.Println(d)
	}
	// Output:
	// replay: the game diverged from the recording between tick 0 and tick 60: it has changed, or is not deterministic
	// at the keyframe of tick 100:
	//	Score.Points in Score#0.1: recorded 100, played 200
}
