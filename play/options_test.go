package play_test

import (
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/testgame"
)

func TestBadFlagsExitWith2(t *testing.T) {
	dir := t.TempDir()
	file, party := filepath.Join(dir, "file"), fountain
	party.MaxPlayers = 4
	t.Chdir(dir)
	for says, args := range map[string][]string{
		"-h lists the flags":            {"-bogus"},
		`"-5" for flag -ticks`:          {"-ticks", "-5"},
		`"one" for flag -seed`:          {"-seed", "one"},
		"give from 1 to 4":              {"-players", "5"},
		"-players is 0":                 {"-players", "0"},
		"is not a flag":                 {"level.json"},
		"leave out -load or -replay":    {"-load", "a", "-replay", "b"},
		"leave out -record or -replay":  {"-record", "a", "-replay", "b"},
		"give -record another file":     {"-load", file, "-record", dir + "/./file"},
		"both a replay and a save":      {"-record", "file", "-save", file},
		"would overwrite the replay":    {"-replay", file, "-save", file},
		"give -quicksave another file":  {"-record", file, "-quicksave", file},
		"quick save would overwrite":    {"-replay", file, "-quicksave", file},
		"there is no folder":            {"-save", filepath.Join(file, "save")},
		"is a folder":                   {"-save", dir},
		filepath.Join(file, "a.replay"): {"-record", filepath.Join(file, "a.replay")},
	} {
		r := run(party, args...)
		r.wantFailure(t, 2, says)
		if r.stdout != "" {
			t.Errorf("%v printed %q", args, r.stdout)
		}
	}
}

func TestHelpListsTheFlags(t *testing.T) {
	if r := run(fountain, "-h"); r.code != 0 || !strings.Contains(r.stdout, "-replay FILE") || strings.Contains(r.stdout, "-players") {
		t.Errorf("got %+v", r)
	}
}

func TestOnlyAHeadlessGameStopsUnasked(t *testing.T) {
	for line, want := range map[string]*uint64{
		"-headless": new(uint64(3600)), "-headless -replay a": nil, "": nil, "-ticks 0": new(uint64(0)),
	} {
		if o, err := play.Parse(fountain, strings.Fields(line), io.Discard, io.Discard); err != nil || !reflect.DeepEqual(o.StopAt, want) {
			t.Errorf("%q stops at the wrong tick (%v)", line, err)
		}
	}
}

func TestWhatIsLeftOutTakesItsFlagsAlong(t *testing.T) {
	bare := fountain
	bare.Bot, bare.Without = nil, play.Mute|play.QuickSaves
	whole, left := run(fountain, "-h").stdout, run(bare, "-h").stdout
	for _, name := range []string{"-mute", "-quicksave", "-bots"} {
		if !strings.Contains(whole, name) || strings.Contains(left, name) {
			t.Errorf("%s is to be in only the first of\n%s%s", name, whole, left)
		}
	}
	if r := run(bare, "-ticks", "5"); r.code != 0 || !strings.Contains(r.stdout, "tick=5 ") {
		t.Errorf("with no bot it gave %+v", r)
	}
}

func TestWrongGameNamesItsField(t *testing.T) {
	type game = play.Game[testgame.Input]
	for says, spoil := range map[string]func(*game){
		"a Name":               func(g *game) { g.Rules.Name = "" },
		"a Schema":             func(g *game) { g.Rules.Schema = nil },
		"a Step":               func(g *game) { g.Rules.Step = nil },
		"Game.TickRate is -1":  func(g *game) { g.TickRate = -1 },
		"Game.MaxPlayers is 2": func(g *game) { g.MinPlayers, g.MaxPlayers = 3, 2 },
		"set Game.MaxPlayers":  func(g *game) { g.Online = play.Rollback[testgame.Input]{} },
	} {
		g := fountain
		spoil(&g)
		run(g).wantFailure(t, 2, says)
	}
}

func TestOptionsWithNoSeedPlayAsACommandLineWithNone(t *testing.T) {
	played := func(seed *uint64) string {
		var out strings.Builder
		if err := play.Headless(fountain, play.Options{Seed: seed, StopAt: new(uint64(50)), Stdout: &out}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	unseeded, zero := played(nil), played(new(uint64(0)))
	if unseeded == zero || unseeded != run(fountain, "-ticks", "50").stdout || zero != run(fountain, "-ticks", "50", "-seed", "0").stdout {
		t.Errorf("with no seed it printed %q, and with 0 %q", unseeded, zero)
	}
}

func TestAHostWithNoSeedGetsARandomOne(t *testing.T) {
	g := fountain
	g.MaxPlayers, g.Online = 2, play.Rollback[testgame.Input]{}
	seedOfHost := func(seed *uint64) uint64 {
		s, err := play.Open(g, play.Options{Seed: seed, Network: play.Network{Host: true, Listen: "127.0.0.1:0"}})
		if err == nil {
			err = s.Close(nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		return *s.Options().Seed
	}
	if a, b, given := seedOfHost(nil), seedOfHost(nil), seedOfHost(new(uint64(5))); a == b || given != 5 {
		t.Errorf("two hosts got the seeds %d and %d, and one that asked for 5 got %d", a, b, given)
	}
}
