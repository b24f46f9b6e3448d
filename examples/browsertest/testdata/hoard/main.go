// Hoard is a game with a large world and no window, for a browser. It loads its quick save if
// there is one, plays a tick, saves, and prints the world before and after. Given any flags,
// it is an ordinary headless game.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/sim"
)

type Hoard struct{ Coins []uint64 }

func main() {
	schema := biota.NewSchema()
	biota.RegisterSingleton[Hoard](schema, "Hoard")
	coins := 1
	game := play.Game[bool]{MaxPlayers: 2, Online: play.Rollback[bool]{}, Rules: sim.Game[bool]{
		Name: "hoard", Schema: schema, Step: func(w *biota.World, _ []sim.Input[bool]) {
			hoard := biota.Singleton[Hoard](w).Write(w)
			for range coins {
				hoard.Coins = append(hoard.Coins, w.Rand().Uint64())
			}
		},
	}}
	if len(os.Args) > 1 {
		os.Exit(play.Main(game, os.Args[1:], os.Stdout, os.Stderr))
	}
	coins = 1_500_000 // 12 MB, which nothing can compress
	os.Exit(play.ExitCode("hoard", loadAndSave(game), os.Stderr))
}

func printWorld(when string, w *biota.World) {
	fmt.Printf("%s: tick=%d checksum=%016x\n", when, w.Tick(), w.Checksum())
}

func loadAndSave(game play.Game[bool]) error {
	s, err := play.Open(game, play.Options{})
	if err != nil {
		return err
	}
	if err := s.QuickLoad(); errors.Is(err, fs.ErrNotExist) {
		fmt.Println(err)
	} else if err != nil {
		return s.Close(err)
	}
	printWorld("before", s.World())
	s.Local().Step(func(int) bool { return false })
	printWorld("after", s.World())
	return s.Close(s.QuickSave())
}
