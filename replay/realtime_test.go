package replay_test

import (
	"math"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
)

const frame = time.Second / 60

func TestUpdateFollowsSpeedAndPause(t *testing.T) {
	data, sums := record(t, 400, nil, replay.TickRate(30), replay.KeyframeEvery(100))
	p := play(data, duel())
	for _, stage := range []struct {
		speed  float64
		paused bool
		want   int // after a second
	}{{1, false, 30}, {4, false, 150}, {4, true, 150}, {0.5, false, 165}, {0, false, 165}, {-3, false, 75}, {-9, false, 0}, {math.Inf(1), false, 400}, {-1, false, 370}} {
		p.SetSpeed(stage.speed)
		p.SetPaused(stage.paused)
		for range 60 {
			check(t, p.Update(frame, nil))
		}
		expectAt(t, p, sums, stage.want)
	}
}

func TestUpdatePlaysOneTickAFrameAndFewAfterAStall(t *testing.T) {
	data, sums := record(t, 400, nil)
	p := play(data, duel())
	for position := range 300 {
		check(t, p.Update(frame, nil))
		expectAt(t, p, sums, position+1)
	}
	check(t, p.Update(time.Hour, nil))
	expectAt(t, p, sums, 315)
}

func TestSlowTicksAreNotTakenForStalls(t *testing.T) {
	for rate := 1; rate <= 3; rate++ {
		data, sums := record(t, 10, nil, replay.TickRate(rate))
		p := play(data, duel())
		for range 8 {
			check(t, p.Update(time.Second/time.Duration(rate), nil))
		}
		expectAt(t, p, sums, 8)
	}
}

func TestUpdateShowsEveryTicksEvents(t *testing.T) {
	data, _ := record(t, 200, nil, shortIntervals...)
	got, want := 0, 0
	for position := range 200 {
		for _, in := range pads(position) {
			if in.Value.Fire {
				want++
			}
		}
	}
	p := play(data, duel())
	p.SetSpeed(7)
	for range 60 {
		check(t, p.Update(frame, func() {
			for range biota.Events[Fired](p.World()) {
				got++
			}
		}))
	}
	if got != want || want == 0 {
		t.Fatalf("saw %d shots, want %d", got, want)
	}
}

func TestUpdatePausesAtADivergence(t *testing.T) {
	data, _ := record(t, 200, nil, shortIntervals...)
	p := play(data, altered(12))
	p.SetSpeed(100)
	if wantError(t, p.Update(frame, nil), nil, "diverged"); !p.Paused() || p.Position() != 20 {
		t.Fatalf("paused is %v at %d", p.Paused(), p.Position())
	}
}

func TestSlowMotionIsInterpolated(t *testing.T) {
	data, sums := record(t, 50, nil)
	p := play(data, duel())
	shown := func(want float64) {
		t.Helper()
		got := math.NaN()
		p.Interpolate(func() { got = firstShip(p.World()).Read(p.World()).Shown })
		if !(math.Abs(got-want) < 1e-3) {
			t.Fatalf("drew %v, want %v", got, want)
		}
	}
	p.SetSpeed(0.25)
	for range 13 {
		check(t, p.Update(frame, nil))
	}
	shown(2.25)
	p.SetPaused(true)
	shown(3)
	p.SetPaused(false)
	check(t, p.Seek(20))
	shown(20)
	expectPlayback(t, p, sums)
}
