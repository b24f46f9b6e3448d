package play_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/census"
	"github.com/biota/biota/play/internal/testgame"
)

// sitting is a game as the window would run it, on a made-up clock.
type sitting struct {
	*play.Session[testgame.Input]
	local *play.Local[testgame.Input]
	t     *testing.T
	now   time.Time
}

func sit(t *testing.T, o play.Options) *sitting {
	t.Helper()
	session, err := play.Open(fountain, o)
	if err != nil {
		t.Fatal(err)
	}
	s := &sitting{session, session.Local(), t, time.Unix(1, 0)}
	s.frame(0)
	return s
}

func (s *sitting) frame(elapsed time.Duration) {
	s.t.Helper()
	s.now = s.now.Add(elapsed)
	if err := s.Update(s.now, func(int) testgame.Input { return testgame.Input{Move: 2} }, func() {}); err != nil {
		s.t.Fatal(err)
	}
}

// pass runs frames at 100 a second, and returns where that leaves the world.
func (s *sitting) pass(seconds int) string {
	s.t.Helper()
	for range 100 * seconds {
		s.frame(10 * time.Millisecond)
	}
	return census.LastLine(s.World())
}

func TestPauseHoldsTheWorldAndOwesNoTicks(t *testing.T) {
	s := sit(t, play.Options{})
	before := s.pass(1)
	s.local.Paused = true
	if after := s.pass(1); after != before {
		t.Errorf("it went from %s to %s", before, after)
	}
	s.local.Paused = false
	if s.pass(1); s.World().Tick() != 120 {
		t.Errorf("two seconds of play took %d ticks", s.World().Tick())
	}
}

func TestRewindGoesBackTenSecondsAndNoMore(t *testing.T) {
	s := sit(t, play.Options{})
	early, late := s.pass(2), s.pass(10)
	s.local.Rewinding = true
	if got := s.pass(20); got != early {
		t.Errorf("it rewound to %s, want %s", got, early)
	}
	s.local.Rewinding = false
	if got := s.pass(10); got != late {
		t.Errorf("it played on to %s, want %s", got, late)
	}
}

func TestFramesAreDrawnBetweenTicks(t *testing.T) {
	s := sit(t, play.Options{})
	s.frame(25 * time.Millisecond) // a tick and a half
	var x float64
	s.Draw(s.now, func() { x = biota.Singleton[testgame.Match](s.World()).Read(s.World()).X })
	if x != 1 {
		t.Errorf("what moves by 2 a tick is drawn at %v, want 1", x)
	}
}

func TestQuickSaveOutlivesTheRun(t *testing.T) {
	o := play.Options{QuickSave: filepath.Join(t.TempDir(), "new", "quick.biota")}
	first, second := sit(t, o), sit(t, o)
	if err := second.QuickLoad(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an empty slot gave %v", err)
	}
	want := first.pass(3)
	err := errors.Join(first.QuickSave(), second.QuickLoad())
	if got := second.pass(0); err != nil || got != want {
		t.Errorf("it loaded as %s (%v), want %s", got, err, want)
	}
}
