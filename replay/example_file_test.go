package replay_test

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

func ExampleKeyframe_Save() {
	game := sim.Game[int]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[int]) {}}
	w, err := game.NewWorld(1)
	if err != nil {
		panic(err)
	}

	var file bytes.Buffer
	rec, err := replay.NewRecorder(&file, game, w, 1, replay.KeyframeEvery(50))
	if err != nil {
		panic(err)
	}
	for range 200 {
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

	k, err := f.KeyframeAt(160)
	if err != nil {
		panic(err)
	}
	data, err := k.Save()
	if err != nil {
		panic(err)
	}
	_, err = save.Read(bytes.NewReader(data), w)
	fmt.Println("loaded tick", w.Tick(), err)
	// Output: loaded tick 150 <nil>
}

func ExampleInputs() {
	game := sim.Game[int]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[int]) {}}
	w, err := game.NewWorld(1)
	if err != nil {
		panic(err)
	}

	var file bytes.Buffer
	rec, err := replay.NewRecorder(&file, game, w, 1)
	if err != nil {
		panic(err)
	}
	for tick := range 60 {
		if err := rec.Advance([]sim.Input[int]{{Present: tick >= 14}}); err != nil {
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

	away := 0
	for inputs, err := range replay.Inputs(f, game) {
		if err != nil {
			fmt.Println(err)
		} else if !inputs[0].Present {
			away++
		}
	}
	fmt.Println("player 0 was away for", away, "ticks")
	// Output: player 0 was away for 14 ticks
}

func ExampleWriter() {
	game := sim.Game[int]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[int]) {}}
	w, err := game.NewWorld(1)
	if err != nil {
		panic(err)
	}
	inputs := []sim.Input[int]{{Value: 1, Present: true}}

	start, err := replay.Capture(w)
	if err != nil {
		panic(err)
	}
	game.Advance(w, inputs)
	sum := w.Checksum()
	game.Advance(w, inputs) // a predicted tick, which is not recorded

	var file bytes.Buffer
	out, err := replay.NewWriter(&file, game, 1)
	if err != nil {
		panic(err)
	}
	fmt.Println(errors.Join(out.Jump(start), out.Inputs(inputs), out.Checksum(sum), out.Close()))

	f, err := replay.NewFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		panic(err)
	}
	fmt.Println(f.Info().Ticks, "tick")
	// Output:
	// <nil>
	// 1 tick
}
