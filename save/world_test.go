package save_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/save"
)

// The zoo is a world with every kind of field. The files of format 1 in
// testdata hold it, so neither its types nor zoo may change.

type Vec struct{ X, Y float32 }

type Force interface{ Push() float32 }

type Wind struct {
	Speed float32
	From  biota.Ref[Critter]
}

func (w Wind) Push() float32 { return w.Speed }

type Spring struct {
	Rest []float32
	Next Force
}

func (s *Spring) Push() float32 { return s.Rest[0] }

type Named interface{ Called() string }

type Link struct {
	N    int8
	Next *Link
}

type Bullet struct {
	Pos, Vel Vec
	Live     bool
}

type Marker struct{}

type Critter struct {
	Name    string
	Pos     Vec
	Health  int32
	Target  biota.Ref[Critter]
	Bullets []biota.Own[Bullet]
	Forces  []Force
	Friend  biota.Any[Named]
	Pet     biota.AnyOwn[Named]
	Seen    map[biota.ID]uint8
	loaded  string `biota:"-"`
}

func (c *Critter) Called() string { return c.Name }

func (c *Critter) OnLoad(w *biota.World, _ biota.ID) {
	if t := c.Target.Read(w); t != nil {
		c.loaded = t.Name
	}
}

type Odds struct {
	Floats  []float64
	Smalls  [4]float32
	Big     int64
	Largest uint64
	Wave    complex64
	Exact   []fixed.Num
	Texts   []string
	When    []time.Time
	Empty   []uint16
	Nil     []uint16
	Bag     map[string][]int16
	Raw     map[string]bool
	Grid    map[[2]int8]string
	Set     map[int32]struct{}
	Units   []struct{}
	List    *Link
	Twice   **int8
	Maybe   *[]byte
	Any     any
	secret  uint8
}

type Rules struct {
	Lives int32
	Boss  biota.Ref[Critter]
}

func zooSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter", biota.Default(Critter{Health: 100, Pos: Vec{1, 2}}))
	biota.Register[Bullet](s, "Bullet")
	biota.Register[Marker](s, "Marker")
	biota.Register[Odds](s, "Odds")
	biota.RegisterSingleton[Rules](s, "Rules", biota.Default(Rules{Lives: 3}))
	biota.RegisterValue[Wind](s, "Wind", biota.Default(Wind{Speed: 7}))
	biota.RegisterValue[Spring](s, "Spring")
	return s
}

func newWorld(t testing.TB, s *biota.Schema, opts ...biota.Option) *biota.World {
	t.Helper()
	w, err := biota.NewWorld(s, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func zoo(t testing.TB) *biota.World {
	w := newWorld(t, zooSchema(), biota.Seed(7))
	gone := biota.Create(w, Critter{Name: "gone"})
	ann := biota.Create(w, Critter{Name: "Ann", Pos: Vec{0.1, -2.5}})
	hole := biota.Create(w, Critter{Name: "hole"})
	bob := biota.Create(w, Critter{Name: "Bob", Health: -4, Target: gone})
	pet := biota.CreateOwned(w, Critter{Name: "pet"})
	friend, _ := biota.As[Named](w, bob.ID())
	owned, _ := biota.As[Named](w, pet.ID())
	a := ann.Write(w)
	a.Target, a.Friend, a.Pet = bob, friend, owned.Own()
	a.Forces = []Force{Wind{2, bob}, nil, &Spring{[]float32{1}, &Wind{Speed: 3}}, (*Spring)(nil)}
	a.Seen = map[biota.ID]uint8{gone.ID(): 1, hole.ID(): 2, bob.ID(): 3, 0: 4}
	for i := range 3 {
		a.Bullets = append(a.Bullets, biota.CreateOwned(w, Bullet{Vel: Vec{float32(i), 1}, Live: i != 1}))
	}
	biota.Create(w, Marker{})
	biota.Create(w, odds())
	biota.Singleton[Rules](w).Write(w).Boss = bob
	gone.Destroy(w)
	hole.Destroy(w)
	w.EndTick()
	biota.Create(w, Critter{Name: "heir"})
	w.Rand().Uint64()
	w.EndTick()
	return w
}

func odds() Odds {
	minusZero := math.Copysign(0, -1)
	return Odds{
		Floats: []float64{math.NaN(), math.Inf(1), math.Inf(-1), minusZero, 5e-324, math.MaxFloat64, 0.1, 1e6},
		Smalls: [4]float32{float32(math.NaN()), float32(minusZero), math.MaxFloat32, 0.1},
		Big:    1<<53 + 1, Largest: math.MaxUint64, Wave: complex(1.5, float32(math.Inf(-1))),
		Exact: []fixed.Num{fixed.Min, fixed.Max, 1, fixed.MustParse("-2.5")},
		Texts: []string{"", "caf\u00e9 \U0001f41b\ufffd", "\xff\xfe", "\"\\\n\x00\x1b[2J\u2028", "// not /* a */ comment,]"},
		When:  []time.Time{{}, time.Unix(1700000000, 5).UTC(), time.Unix(1<<50, 1).UTC()},
		Empty: []uint16{},
		Bag:   map[string][]int16{"gems": {1, -2}, "Gems": nil, "": {}},
		Raw:   map[string]bool{"\xff": true},
		Grid:  map[[2]int8]string{{-1, 2}: "a", {1, 0}: "b"},
		Set:   map[int32]struct{}{-1: {}, 256: {}, 1: {}},
		Units: make([]struct{}, 3),
		List:  &Link{1, &Link{N: 2}},
		Twice: new(*int8), Maybe: new([]byte), Any: Wind{}, secret: 9,
	}
}

func write(t testing.TB, w *biota.World, opts ...save.Option) []byte {
	t.Helper()
	var buf bytes.Buffer
	if err := save.Write(&buf, w, opts...); err != nil {
		t.Fatal(err)
	}
	return buf.Bytes()
}

func load(t testing.TB, s *biota.Schema, file []byte, opts ...save.Option) (*biota.World, save.Report) {
	t.Helper()
	w := newWorld(t, s)
	report, err := save.Read(bytes.NewReader(file), w, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return w, report
}

// eachFormat runs f with the option for each way to write a save.
func eachFormat(t *testing.T, f func(t *testing.T, format save.Option)) {
	t.Run("binary", func(t *testing.T) { f(t, save.Option{}) })
	t.Run("compressed", func(t *testing.T) { f(t, save.Compress()) })
	t.Run("json", func(t *testing.T) { f(t, save.JSON()) })
}

func wantSame(t testing.TB, got, want *biota.World) {
	t.Helper()
	if got.Checksum() != want.Checksum() {
		t.Fatalf("the worlds differ: %v", biota.Diff(got, want))
	}
}

// only returns the one object of a type.
func only[T any](t testing.TB, w *biota.World) (v T) {
	t.Helper()
	if n := biota.All[T](w).Len(); n != 1 {
		t.Fatalf("there are %d of %T", n, v)
	}
	for _, p := range biota.All[T](w).Read() {
		v = *p
	}
	return v
}

// wantError checks an error's kind, unless that is nil, and its words.
func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got the error %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

func loadError(t testing.TB, s *biota.Schema, file []byte, opts ...save.Option) error {
	_, err := save.Read(bytes.NewReader(file), newWorld(t, s), opts...)
	return err
}
