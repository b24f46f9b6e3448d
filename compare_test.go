package biota_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/biota/biota"
)

// everything has a field of each kind.
type everything struct {
	Mote
	flag  bool
	Small int8
	Int   int
	Uint  uint
	F32   [40]float32
	F64   float64
	C     complex64
	Text  string
	When  time.Time
	List  []uint16
	Map   map[string]int
	Ptr   *Link
	Part  Part
	Ref   biota.Ref[Mote]
	ID    biota.ID
	Skip  func() `biota:"-"`
}

func everythingWorld(t *testing.T, edit func(*everything)) *biota.World {
	w := worldOf(t, with[everything]())
	mote := biota.Create(w, Mote{A: 1, B: 2})
	v := everything{
		Mote{3, 4}, true, -5, -6, 7, [40]float32{39: 8}, 0, 9 + 10i, "é\xff", time.Unix(11, 12), []uint16{13},
		map[string]int{"a": 14, "b": 15}, &Link{N: 16}, &Spring{K: 17}, mote, mote.ID(), nil,
	}
	edit(&v)
	biota.Create(w, v)
	return w
}

func TestTheChecksumIsTheSameEverywhere(t *testing.T) {
	w := everythingWorld(t, func(*everything) {})
	w.Rand().IntN(10)
	w.EndTick()
	equal(t, fmt.Sprintf("%016x", w.Checksum()), "27c80c5b6360df5d")
	equal(t, reloaded(t, w).Checksum(), w.Checksum())
}

func TestEachDifferenceShowsInTheChecksumAndInDiff(t *testing.T) {
	base := everythingWorld(t, func(*everything) {})
	for want, edit := range map[string]func(*everything){
		"Thing.Mote.B 4 4.5":                               func(v *everything) { v.B = 4.5 },
		"Thing.flag true false":                            func(v *everything) { v.flag = false },
		"Thing.Int -6 6":                                   func(v *everything) { v.Int = 6 },
		"Thing.F32[39] 8 +Inf":                             func(v *everything) { v.F32[39] = float32(math.Inf(1)) },
		"Thing.F64 0 -0":                                   func(v *everything) { v.F64 = math.Copysign(0, -1) },
		"Thing.C (9+10i) (9+0i)":                           func(v *everything) { v.C = 9 },
		`Thing.Text "é\xff" ""`:                            func(v *everything) { v.Text = "" },
		"Thing.List[1] absent 2":                           func(v *everything) { v.List = append(v.List, 2) },
		"Thing.List [13] nil":                              func(v *everything) { v.List = nil },
		`Thing.Map["a"] 14 absent`:                         func(v *everything) { delete(v.Map, "a") },
		`Thing.Map["c"] absent 0`:                          func(v *everything) { v.Map["c"] = 0 },
		"Thing.Ptr.Next nil &{N: 0, Next: nil}":            func(v *everything) { v.Ptr.Next = &Link{} },
		"Thing.Part.K 17 1":                                func(v *everything) { v.Part = &Spring{K: 1} },
		"Thing.Ref Mote#0.1 nil":                           func(v *everything) { v.Ref = biota.Ref[Mote]{} },
		`Thing.Part *Spring(&{K: 17, To: nil}) Label("x")`: func(v *everything) { v.Part = Label("x") },
		"Thing.When 1970-01-01T00:00:11.000000012Z 1970-01-01T00:00:11Z": func(v *everything) { v.When = time.Unix(11, 0) },
	} {
		w := everythingWorld(t, edit)
		diffs := biota.Diff(base, w)
		equal(t, len(diffs), 1)
		equal(t, fmt.Sprintln(diffs[0].Path, diffs[0].A, diffs[0].B), want+"\n")
		equal(t, w.Checksum() != base.Checksum(), true)
	}
}

func TestNilDiffersFromEmpty(t *testing.T) {
	seen := map[uint64]bool{}
	for _, edit := range []func(*everything){
		func(v *everything) { v.List, v.Map = nil, nil },
		func(v *everything) { v.List, v.Map = []uint16{}, nil },
		func(v *everything) { v.List, v.Map = nil, map[string]int{} },
	} {
		w := everythingWorld(t, edit)
		equal(t, reloaded(t, w).Checksum(), w.Clone().Checksum())
		seen[w.Checksum()] = true
	}
	equal(t, len(seen), 3)
}

func TestWhatIsNotStateDoesNotShow(t *testing.T) {
	variant := func(n int) *biota.World {
		return everythingWorld(t, func(v *everything) {
			nan := math.Float32frombits(0x7fc00001 + uint32(n)<<31)
			v.B, v.F32[7], v.C, v.F64 = nan, nan, complex(0, nan), math.Float64frombits(0x7ff0000000000001+uint64(n))
			v.When, v.List = v.When.In(time.FixedZone("", 3600*n)), append(make([]uint16, 0, 1+9*n), 1)
			v.Skip = []func(){nil, func() {}}[n]
			for i := range 50 {
				v.Map[fmt.Sprint((i+25*n)%50)] = 1
			}
		})
	}
	a, b := variant(0), variant(1)
	biota.Emit(a, 1)
	equal(t, a.Checksum(), b.Checksum())
	equalSlices(t, biota.Diff(a, b))

	dense := func(bits uint64) uint64 {
		w := worldWith[point](t)
		biota.Create(w, point{})
		biota.Create(w, point{Y: math.Float64frombits(bits)})
		return w.Checksum()
	}
	equal(t, dense(0x7ff0000000000001), dense(0xfff8000000000000))
}

func TestDiffCoversTheStateBeyondFields(t *testing.T) {
	for want, edit := range map[string]func(*biota.World, biota.Ref[int]){
		"[{nil Tick 0 1}]":                                     func(w *biota.World, _ biota.Ref[int]) { w.EndTick() },
		"[{1#1.1 Thing absent 6}]":                             func(w *biota.World, _ biota.Ref[int]) { biota.Create(w, 6) },
		"[{1#0.1 Thing 5 absent} {1#0.2 Thing absent 5}]":      func(w *biota.World, r biota.Ref[int]) { r.Recycle(w) },
		"[{1#0.1 Thing(owned by the world) true false}]":       func(w *biota.World, r biota.Ref[int]) { r.Disown(w) },
		"[{1#1.1 Thing(free slot) generation 0 generation 1}]": func(w *biota.World, _ biota.Ref[int]) { biota.Create(w, 0).Destroy(w); w.Sweep() },
		"[{nil Rand ": func(w *biota.World, _ biota.Ref[int]) { w.Rand().Uint64() },
	} {
		a := worldWith[int](t)
		r := biota.Create(a, 5)
		b := a.Clone()
		b.Checksum()
		edit(b, r)
		contains(t, fmt.Sprint(biota.Diff(a, b)), want)
		equal(t, a.Checksum() != b.Checksum(), true)
	}
	panics(t, func() { biota.Diff(newWorld(t), worldWith[int](t)) }, "different schemas")
}
