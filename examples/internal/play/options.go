package play

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
)

// NoLimit is Options.Ticks for a run that no tick stops.
const NoLimit = math.MaxUint64

const headlessTicks = 3600

// Options are the flags that every game takes.
type Options struct {
	Headless bool
	Bots     bool // they play in the window too
	Mute     bool
	Seed     uint64
	Ticks    uint64 // the world's tick at which to stop, or NoLimit
	Players  int

	Load, Save, QuickSave string
	Record, Replay        string
	World, Inspect        string

	// Stdout is for results, and Stderr for everything else.
	Stdout, Stderr io.Writer
}

// Parse reads a command line, without the program's name. For -h it prints the
// flags and returns [flag.ErrHelp].
func Parse[I comparable](g Game[I], args []string, stdout, stderr io.Writer) (Options, error) {
	o := Options{Players: 1, Stdout: stdout, Stderr: stderr}
	fs := flag.NewFlagSet(g.Rules.Name, flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	fs.BoolVar(&o.Headless, "headless", false, "let bots play, with no window")
	fs.BoolVar(&o.Bots, "bots", false, "let bots play in the window")
	fs.BoolVar(&o.Mute, "mute", false, "play no sound")
	fs.Uint64Var(&o.Seed, "seed", 1, "seed the random numbers with `N`; ignored with -load")
	fs.Uint64Var(&o.Ticks, "ticks", 0, "stop when the world's tick is `N` (default 3600 with -headless)")
	fs.StringVar(&o.Load, "load", "", "start from the save in `FILE`, binary or JSON")
	fs.StringVar(&o.Save, "save", "", "save to `FILE` at the end, as JSON if it ends in .json")
	fs.StringVar(&o.QuickSave, "quicksave", "", "keep the quick save in `FILE` (default in the user's configuration folder)")
	fs.StringVar(&o.Record, "record", "", "record a replay to `FILE`")
	fs.StringVar(&o.Replay, "replay", "", "play the replay in `FILE`")
	fs.StringVar(&o.Inspect, "inspect", "", "serve the inspector on `ADDR`, such as :7777, and print its URL")
	if g.MaxPlayers > 1 {
		fs.IntVar(&o.Players, "players", 1, fmt.Sprintf("play with `N` players, from 1 to %d", g.MaxPlayers))
	}
	if g.Persistent {
		fs.StringVar(&o.World, "world", "", "keep the world in `FILE` as it is played, and go on from there if that exists")
	}
	if g.Flags != nil {
		g.Flags(fs)
	}

	switch err := fs.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, "Usage: %s [flags]\n", fs.Name())
		fs.SetOutput(stdout)
		fs.PrintDefaults()
		return o, err
	case err != nil:
		return o, fmt.Errorf("%w: -h lists the flags", err)
	case fs.NArg() > 0:
		return o, fmt.Errorf("%q is not a flag: give a file with -load or -replay", fs.Arg(0))
	}

	limited := false
	fs.Visit(func(f *flag.Flag) { limited = limited || f.Name == "ticks" })
	if !limited {
		o.Ticks = NoLimit
		if o.Headless && o.Replay == "" {
			o.Ticks = headlessTicks
		}
	}
	return o, o.check(max(g.MaxPlayers, 1))
}

func (o Options) check(maxPlayers int) error {
	switch {
	case o.Players < 1 || o.Players > maxPlayers:
		return fmt.Errorf("-players is %d: give from 1 to %d", o.Players, maxPlayers)
	case o.Replay != "" && o.Load != "":
		return errors.New("a replay holds its own start: leave out -load or -replay")
	case o.Replay != "" && o.Record != "":
		return errors.New("a replay cannot be recorded again: leave out -record or -replay")
	case sameFile(o.Record, o.Load), sameFile(o.Record, o.Save):
		return fmt.Errorf("%s cannot be both a replay and a save: give -record another file", o.Record)
	case sameFile(o.Replay, o.Save):
		return fmt.Errorf("the save would overwrite the replay %s: give -save another file", o.Replay)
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
