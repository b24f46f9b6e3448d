package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

const fixture = "testdata/format1.replay"

func recordMatch(path string, game sim.Game[Pad]) error {
	w, err := game.NewWorld(2)
	if err != nil {
		return err
	}
	rec, err := replay.Create(path, game, w, 2)
	if err != nil {
		return err
	}
	for tick := range 600 {
		if err := rec.Advance(pads(tick)); err != nil { // in place of game.Advance
			break // Close returns it too
		}
	}
	return rec.Close()
}

func watchMatch(path string, game sim.Game[Pad]) error {
	f, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Cut(); err != nil {
		log.Print(err) // what is whole still plays
	}
	w, err := biota.NewWorld(game.Schema)
	if err != nil {
		return err
	}
	p, err := replay.NewPlayer(f, game, w)
	if err != nil {
		return err
	}
	if err := p.Seek(p.Len() / 2); err != nil {
		return err
	}
	fmt.Println("from tick", w.Tick())
	for err == nil {
		err = p.Step()
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	fmt.Println("to tick", w.Tick())
	return nil
}

func Example() {
	dir := must(os.MkdirTemp("", "replay"))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "match.replay")
	if err := errors.Join(recordMatch(path, duel()), watchMatch(path, duel())); err != nil {
		fmt.Println(err)
	}
	// Output:
	// from tick 300
	// to tick 600
}

func ExamplePlayer_Update() {
	p := play(must(os.ReadFile(fixture)), duel())
	w, elapsed := p.World(), time.Second/60
	p.SetSpeed(4)

	// In each frame:
	err := p.Update(elapsed, func() {
		for shot := range biota.Events[Fired](w) {
			fmt.Println("sound of player", shot.Player)
		}
	})
	if err != nil {
		log.Print(err) // it has paused
	}
	p.Interpolate(func() { fmt.Println("draw", p.Position(), "of", p.Len()) })
	// Output:
	// sound of player 0
	// sound of player 0
	// sound of player 0
	// sound of player 0
	// draw 4 of 320
}

func ExampleDivergence() {
	p := play(must(os.ReadFile(fixture)), altered(283)) // a game with another rule at that tick
	var err error
	for err == nil {
		err = p.Step()
	}
	if d, ok := errors.AsType[*replay.Divergence](err); ok {
		fmt.Println(d)
	}
	// Output:
	// replay: the game diverged from the recording between tick 280 (position 310) and tick 290 (position 320): it has changed, or is not deterministic
	// at the keyframe of tick 290 (position 320):
	// 	Ship.X in Ship#0.1: recorded 2945, played 3445
	// 	Shot.X in Shot#0.53: recorded 2947, played 3447
	// 	Shot.X in Shot#1.52: recorded 2945, played 3445
	// 	Shot.X in Shot#3.47: recorded 2953, played 3453
}

func ExampleKeyframe_Save() {
	f := must(replay.Open(fixture))
	defer f.Close()
	w := must(biota.NewWorld(duel().Schema))

	k := must(f.KeyframeAt(160))
	must(save.Read(bytes.NewReader(must(k.Save())), w))
	fmt.Println("position", k.Position, "is tick", w.Tick(), "after a jump:", k.Jump)
	// Output: position 150 is tick 120 after a jump: true
}

func ExampleInputs() {
	f := must(replay.Open(fixture))
	defer f.Close()
	away := 0
	for inputs, err := range replay.Inputs(f, duel()) {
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
	game := duel()
	world := must(game.NewWorld(2))
	start := must(replay.Capture(world))
	game.Advance(world, pads(0))
	sum := world.Checksum()
	game.Advance(world, pads(1)) // a guess, which is not recorded

	var file bytes.Buffer
	w := must(replay.NewWriter(&file, game, 2))
	fmt.Println(errors.Join(w.Jump(start), w.Inputs(pads(0)), w.Checksum(sum), w.Close()))
	fmt.Println(must(open(file.Bytes())).Info().Ticks, "tick")
	// Output:
	// <nil>
	// 1 tick
}
