package play_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/fixed"
)

// sitting is a game as the window would run it, on a made-up clock.
type sitting struct {
	*play.Session[rules.Input]
	local *play.Local[rules.Input]
	t     *testing.T
	now   time.Time
}

func sit(t *testing.T, o play.Options) *sitting {
	t.Helper()
	o.Players, o.Ticks = 1, play.NoLimit
	session, err := play.Open(breakout, o)
	if err != nil {
		t.Fatal(err)
	}
	s := &sitting{session, session.Driver.(*play.Local[rules.Input]), t, time.Unix(1, 0)}
	s.frame(0)
	return s
}

func (s *sitting) frame(elapsed time.Duration) {
	s.t.Helper()
	s.now = s.now.Add(elapsed)
	if err := s.Update(s.now, func(int) rules.Input { return rules.Input{Move: 2, Launch: true} }, func() {}); err != nil {
		s.t.Fatal(err)
	}
}

// pass runs frames at 100 a second, and returns where that leaves the world.
func (s *sitting) pass(seconds int) string {
	s.t.Helper()
	for range 100 * seconds {
		s.frame(10 * time.Millisecond)
	}
	return play.Fingerprint(s.World())
}

func TestPauseHoldsTheWorldAndOwesNoTicks(t *testing.T) {
	s := sit(t, play.Options{})
	before := s.pass(1)
	s.local.Paused = true
	if after := s.pass(1); after != before {
		t.Errorf("it went from %s to %s", before, after)
	}
	s.local.Paused = false
	if s.pass(1); s.World().Tick() != 2*play.TickRate {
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
	var x fixed.Num
	s.Driver.Interpolate(s.now, func() {
		for _, paddle := range biota.All[rules.Paddle](s.World()).Read() {
			x = paddle.Pos.X
		}
	})
	if want := rules.Width/2 + fixed.One; x != want {
		t.Errorf("the paddle is drawn at %v, want %v", x, want)
	}
}

func TestQuickSaveOutlivesTheRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "quick.biota")
	if _, err := play.NewQuickSave("breakout", path).Read(); err == nil {
		t.Error("an empty slot was read")
	}
	first, second := sit(t, play.Options{}), sit(t, play.Options{})
	want := first.pass(3)
	if err := play.NewQuickSave("breakout", path).Write(first.World()); err != nil {
		t.Fatal(err)
	}
	data, err := play.NewQuickSave("breakout", path).Read()
	if err == nil {
		err = second.local.Load(data)
	}
	if got := second.pass(0); err != nil || got != want {
		t.Errorf("it loaded as %s (%v), want %s", got, err, want)
	}
}
