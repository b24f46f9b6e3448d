package play_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota/examples/internal/play"
)

func TestBadFlagsExitWith2(t *testing.T) {
	dir := t.TempDir()
	file, party := filepath.Join(dir, "file"), breakout
	party.MaxPlayers = 4
	t.Chdir(dir)
	for says, args := range map[string][]string{
		"-h lists the flags":            {"-bogus"},
		`"-5" for flag -ticks`:          {"-ticks", "-5"},
		`"one" for flag -seed`:          {"-seed", "one"},
		"give from 1 to 4":              {"-players", "5"},
		"is not a flag":                 {"level.json"},
		"leave out -load or -replay":    {"-load", "a", "-replay", "b"},
		"leave out -record or -replay":  {"-record", "a", "-replay", "b"},
		"give -record another file":     {"-load", file, "-record", dir + "/./file"},
		"both a replay and a save":      {"-record", "file", "-save", file},
		"would overwrite the replay":    {"-replay", file, "-save", file},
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
	if r := run(breakout, "-h"); r.code != 0 || !strings.Contains(r.stdout, "-replay FILE") || strings.Contains(r.stdout, "-players") {
		t.Errorf("got %+v", r)
	}
}

func TestOnlyAHeadlessGameStopsUnasked(t *testing.T) {
	for line, want := range map[string]uint64{
		"-headless": 3600, "-headless -replay a": play.NoLimit, "": play.NoLimit, "-ticks 0": 0,
	} {
		if o, err := play.Parse(breakout, strings.Fields(line), io.Discard, io.Discard); err != nil || o.Ticks != want {
			t.Errorf("%q stops at %d (%v), want %d", line, o.Ticks, err, want)
		}
	}
}
