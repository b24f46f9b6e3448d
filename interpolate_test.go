package biota_test

import (
	"math"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

type (
	point struct{ X, Y float64 }
	pose  struct {
		At   point
		Turn float64 `biota:"angle"`
		Name string
	}
	limb struct {
		Bend  float32 `biota:"lerp"`
		Count int
	}
	puppet struct {
		Pos    point     `biota:"lerp=10"`
		Pose   pose      `biota:"lerp"`
		Cell   [2]int8   `biota:"lerp"`
		Fuel   uint64    `biota:"lerp"`
		Far    fixed.Num `biota:"lerp=10"`
		Aim    fixed.Num `biota:"angle"`
		Health float64
		Limbs  []limb
		Held   any
		Worn   any
	}
)

func puppetWorld(t *testing.T, opts ...biota.Option) (*biota.World, biota.Ref[puppet], biota.Snapshot) {
	s := with[puppet]()
	biota.RegisterValue[limb](s, "Limb")
	w := worldOf(t, s, opts...)
	r := biota.Create(w, puppet{
		Pose: pose{Turn: 3}, Cell: [2]int8{-100, 10}, Fuel: math.MaxUint64, Aim: 3 << 32,
		Limbs: []limb{{}}, Held: limb{}, Worn: &limb{},
	})
	from := w.Snapshot()
	*r.Write(w) = puppet{
		Pos: point{6, 8}, Pose: pose{point{40, 80}, -3, "b"}, Cell: [2]int8{100, 2}, Fuel: math.MaxUint64 - 8, Far: 8 << 32, Aim: -3 << 32,
		Health: 8, Limbs: []limb{{4, 4}}, Held: limb{8, 8}, Worn: &limb{12, 12},
	}
	w.EndTick()
	return w, r, from
}

func TestInterpolateBlendsTaggedNumbersAndPutsThemBack(t *testing.T) {
	for _, opt := range []biota.Option{biota.Tracking(biota.Adaptive), biota.Tracking(biota.Bulk), biota.Checked()} {
		w, r, from := puppetWorld(t, opt)
		want, sum := w.Clone(), w.Checksum()
		w.Interpolate(from, 0.25, func() {
			p := r.Read(w)
			equal(t, [2]point{p.Pos, p.Pose.At}, [2]point{{1.5, 2}, {10, 20}})
			equal(t, p.Cell, [2]int8{-50, 8})
			equal(t, p.Fuel, math.MaxUint64-2)
			equal(t, p.Far, 2<<32)
			shortWay := 3 + (2*math.Pi-6)/4
			equal(t, math.Abs(p.Pose.Turn-shortWay) < 1e-9 && math.Abs(float64(p.Aim)/(1<<32)-shortWay) < 1e-9, true)
			equal(t, p.Health, 8)
			equalSlices(t, []limb{p.Limbs[0], p.Held.(limb), *p.Worn.(*limb)}, limb{1, 4}, limb{2, 8}, limb{3, 12})

			equal(t, w.Checksum() != sum, true)
			w.Predict(func() { r.Write(w).Pos.X = 99 })
			r.Write(w).Health = 0
			biota.Create(w, Mote{})
		})
		equalSlices(t, biota.Diff(w, want))
		equal(t, w.Checksum(), sum)
		panics(t, func() { w.Interpolate(from, 0.5, func() { panic("draw") }) }, "draw")
		equalSlices(t, biota.Diff(w, want))
	}
}

func TestInterpolateDrawsThePresentWhereItCannotBlend(t *testing.T) {
	w, r, from := puppetWorld(t)
	drawn := func(r biota.Ref[puppet], from biota.Snapshot, alpha float64) (p puppet) {
		w.Interpolate(from, alpha, func() { p = biota.Copy(*r.Read(w)) })
		return p
	}
	equal(t, drawn(r, from, -5).Pos, point{})
	equal(t, drawn(r, from, 5).Pos, point{6, 8})
	equal(t, drawn(r, from, math.NaN()).Pos, point{6, 8})
	equal(t, drawn(r, biota.Snapshot{}, 0.5).Pos, point{6, 8})

	p := r.Write(w)
	p.Pos, p.Limbs = point{8, 8}, append(p.Limbs, limb{}) // each axis is within 10, but not the jump
	half := drawn(r, from, 0.5)
	equal(t, half.Pos == point{8, 8} && half.Limbs[0].Bend == 4 && half.Pose.At == point{20, 40}, true)
	equal(t, drawn(r.Recycle(w), from, 0.5).Pose.At, point{40, 80})
}

func TestInsideDrawSnapshotsStillShowWhatTheyDid(t *testing.T) {
	w, r, from := puppetWorld(t)
	later := w.Snapshot()
	w.Interpolate(from, 0.5, func() {
		equal(t, [3]point{r.At(from).Pos, r.Read(w).Pos, r.At(later).Pos}, [3]point{{}, {3, 4}, {6, 8}})
	})
}

func TestAFirstChecksumInsideDrawLeavesNoTrace(t *testing.T) {
	w, _, from := puppetWorld(t)
	w.Interpolate(from, 0.5, func() { w.Checksum() })
	equal(t, w.Checksum(), w.Clone().Checksum())
}
