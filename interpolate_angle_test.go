package biota_test

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
)

type compass struct {
	Float  float32   `biota:"angle=360"`
	Fixed  fixed.Num `biota:"angle=1"`
	Int    [2]int16  `biota:"angle=360"`
	Byte   uint8     `biota:"angle=256"`
	Signed int8      `biota:"angle=200"`
	Narrow uint8     `biota:"angle=360"`
	Word   uint32    `biota:"angle=4294967296"`
	Snaps  int       `biota:"angle=360,lerp=30"`
}

func TestAngleWithALengthGoesTheShortWayAndStaysWithinATurn(t *testing.T) {
	const eighth = fixed.Num(1 << 29)
	from := compass{350, 7 * eighth, [2]int16{10, -10}, 250, 90, 10, 1<<32 - 4, 350}
	to := compass{30, 3*eighth - 4, [2]int16{330, 30}, 10, -70, 250, 12, 90}
	for alpha, want := range map[float64]compass{
		0:    {350, 7 * eighth, [2]int16{10, 350}, 250, 90, 10, 1<<32 - 4, 90},
		0.25: {0, 8*eighth - 1, [2]int16{0, 0}, 254, 100, 250, 0, 90},
		0.5:  {10, eighth - 2, [2]int16{350, 10}, 2, 110, 250, 4, 90},
		0.99: {29.6, 1589137896, [2]int16{330, 30}, 10, -70, 251, 12, 90},
	} {
		w := worldWith[compass](t)
		r := biota.Create(w, from)
		before := w.Snapshot()
		*r.Write(w) = to
		w.Interpolate(before, alpha, func() { equal(t, *r.Read(w), want) })
		equal(t, *r.Read(w), to)
	}
}

func TestAngleThatRoundsToAFullTurnIsZero(t *testing.T) {
	w := worldWith[compass](t)
	r := biota.Create(w, compass{})
	before := w.Snapshot()
	*r.Write(w) = compass{Float: 359, Int: [2]int16{359}}
	w.Interpolate(before, 1e-9, func() { equal(t, *r.Read(w), compass{}) })
}

func TestAngleNeedsALengthAboveZero(t *testing.T) {
	_, err := biota.NewWorld(with[struct {
		A int    `biota:"angle=0"`
		B int    `biota:"angle=-1"`
		C int    `biota:"angle=NaN"`
		D int    `biota:"angle=Inf"`
		E int    `biota:"angle="`
		F string `biota:"angle=360"`
	}]())
	fails(t, err, "Thing.A has the tag", "Thing.B has the tag", "Thing.C has the tag", "Thing.D has the tag", "Thing.E has the tag", "Thing.F is a string", "angle=360")
}

func TestAngleIsNoPartOfAFingerprint(t *testing.T) {
	equal(t, plan.For[struct {
		A int `biota:"angle=360"`
	}]().Shape(), plan.For[struct{ A int }]().Shape())
}
