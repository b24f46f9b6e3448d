package play

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Options say how a game is to be run. [Parse] fills them from the flags of the same names,
// and a game with a menu of its own can fill them itself. The zero value is a new local game.
type Options struct {
	Headless bool    // there is no window, and nobody to ask
	Bots     bool    // bots play in the window too
	Mute     bool    // the game is to open no audio device
	Seed     *uint64 // of a new world; if nil, 1, or a random one for a lobby's host
	StopAt   *uint64 // -ticks: the world's tick at which the run is done, or nil
	Players  int     // 0 for the usual number

	Load, Save     string // saves, to start from and to write at the end
	Record, Replay string // replays, to write and to play
	QuickSave      string // the quick save's file, if not the usual one; in a browser, its name
	World          string // the log that keeps the world
	Inspect        string // the inspector's address

	Network Network

	// Stdout is for results, and Stderr for everything else. Nil means the process's own.
	Stdout, Stderr io.Writer
}

// withDefaults fills in what does not depend on the game.
func (o Options) withDefaults() Options {
	o.Stdout, o.Stderr = cmp.Or[io.Writer](o.Stdout, os.Stdout), cmp.Or[io.Writer](o.Stderr, os.Stderr)
	if o.Seed == nil && o.Network.Host {
		o.Seed = new(rand.Uint64()) // or every evening would start with the same game
	}
	o.Seed = cmp.Or(o.Seed, new(uint64(defaultSeed)))
	return o
}

const defaultSeed = 1

// noLimit is the last tick of a run that no tick stops.
const noLimit = math.MaxUint64

func (o Options) lastTick() uint64 {
	if o.StopAt == nil {
		return noLimit
	}
	return *o.StopAt
}

func badPlayers[I comparable](g Game[I], players int) error {
	return fmt.Errorf("-players is %d: give from %d to %d", players, g.MinPlayers, g.MaxPlayers)
}

// check finds what would fail or lose a file, before anything has been opened.
func check[I comparable](g Game[I], o Options) error {
	switch {
	case o.Players != 0 && (o.Players < g.MinPlayers || o.Players > g.MaxPlayers):
		return badPlayers(g, o.Players)
	case o.Inspect != "" && g.Inspector == nil:
		return errors.New("play: the game has no inspector: set Game.Inspector, or leave Options.Inspect empty")
	case g.Online == nil && o.Network.online():
		return errors.New("play: the game does not play online: set Game.Online, or leave Options.Network empty")
	case o.Network.checkFaults() != nil:
		return o.Network.checkFaults()
	case o.Network.online() && o.Replay != "":
		return errors.New("a replay plays offline: leave out the network or -replay")
	case o.Network.online() && o.World != "":
		return errOnlineWorld
	case o.Replay != "" && o.Load != "":
		return errors.New("a replay holds its own start: leave out -load or -replay")
	case o.Replay != "" && o.Record != "":
		return errors.New("a replay cannot be recorded again: leave out -record or -replay")
	case sameFile(o.Record, o.Load), sameFile(o.Record, o.Save):
		return fmt.Errorf("%s cannot be both a replay and a save: give -record another file", o.Record)
	case sameFile(o.Replay, o.Save):
		return fmt.Errorf("the save would overwrite the replay %s: give -save another file", o.Replay)
	case sameFile(o.QuickSave, o.Record), sameFile(o.QuickSave, o.Replay):
		return fmt.Errorf("a quick save would overwrite the replay %s: give -quicksave another file", o.QuickSave)
	case o.World != "" && o.Replay != "":
		return errors.New("a replay is not kept as a world: leave out -world or -replay")
	case sameFile(o.World, o.Save), sameFile(o.World, o.Record), sameFile(o.World, o.QuickSave):
		return fmt.Errorf("%s would be overwritten while it holds the world: give -world a file of its own", o.World)
	case o.Load != "" && exists(o.World):
		return fmt.Errorf("%s already holds a world: leave out -load, or give -world a new file", o.World)
	case o.Save != "":
		// To find this out at the end would lose the game.
		if info, err := os.Stat(filepath.Dir(o.Save)); err != nil || !info.IsDir() {
			return fmt.Errorf("-save: there is no folder %s: make it first", filepath.Dir(o.Save))
		}
		if info, err := os.Stat(o.Save); err == nil && info.IsDir() {
			return fmt.Errorf("-save: %s is a folder: name a file", o.Save)
		}
	}
	return nil
}

var errOnlineWorld = errors.New("only a local game is kept as a world: leave out -world, or play offline")

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	// A file that is yet to be made is known by its folder and its name.
	return sameEntry(a, b) || filepath.Base(a) == filepath.Base(b) && sameEntry(filepath.Dir(a), filepath.Dir(b))
}

func sameEntry(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
