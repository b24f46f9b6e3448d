package inspect

import (
	"fmt"
	"math"
	"testing"
)

func TestSampleThatPanicsShowsOnItsChartAndSparesTheGame(t *testing.T) {
	z := newZoo(t)
	ready := false
	in := New(z.w, Plot("Round trip", "ms", func() float64 {
		if !ready {
			panic("no match yet")
		}
		return 7
	}))
	state := func() string {
		c := ask[[]chart](client{t, in, in.Poll}, "plots")[0]
		return fmt.Sprint(c.Values, " ", c.Fault)
	}
	equal(t, "while it panics", state(), "[] its sample panicked: no match yet")
	ready = true
	equal(t, "once it works", state(), "[7] ")
}

func TestSampleThatCannotBeDrawnIsStillTakenOnceATick(t *testing.T) {
	samples := 0
	p := plot{sample: func() float64 {
		samples++
		return math.NaN()
	}}
	for _, tick := range []uint64{0, 0, 1, 1} {
		p.record(tick)
	}
	equal(t, "the samples", samples, 2)
	equal(t, "the points", len(p.values), 0)
}
