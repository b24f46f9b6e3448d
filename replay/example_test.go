package replay_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

type Rope struct{ Offset int }

// tugOfWar is a game for two players. An input is how hard a player pulls.
func tugOfWar() sim.Game[int] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[Rope](schema, "Rope")
	return sim.Game[int]{
		Name: "tug of war", Version: 1, Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[int]) {
			biota.Singleton[Rope](w).Write(w).Offset += inputs[0].Value - inputs[1].Value
		},
	}
}

func recordMatch(path string, game sim.Game[int]) error {
	w, err := game.NewWorld(2)
	if err != nil {
		return err
	}
	rec, err := replay.Create(path, game, w, 2)
	if err != nil {
		return err
	}
	for tick := range 600 {
		inputs := []sim.Input[int]{{Value: tick % 3, Present: true}, {Value: 1, Present: true}}
		if err := rec.Advance(inputs); err != nil { // in place of game.Advance
			break // Close returns it too
		}
	}
	return rec.Close()
}

func watchMatch(path string, game sim.Game[int]) error {
	f, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Cut(); err != nil {
		log.Print(err) // the complete part still plays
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
	dir, err := os.MkdirTemp("", "replay")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "match.replay")
	if err := errors.Join(recordMatch(path, tugOfWar()), watchMatch(path, tugOfWar())); err != nil {
		fmt.Println(err)
	}
	// Output:
	// from tick 300
	// to tick 600
}
