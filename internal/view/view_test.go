package view_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/view"
	"github.com/biota/biota/save"
)

func of[T any](v T) view.Value { return &plan.View{Type: plan.For[T](), At: unsafe.Pointer(&v)} }

func check(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func diff(d view.Differ, a, b view.Value) (lines []string) {
	d.Report = func(path view.Path, a, b view.Value) bool {
		lines = append(lines, fmt.Sprint(path, " ", a, " ", b))
		return true
	}
	d.Diff(a, b)
	return lines
}

func walk(v view.Value, maxDepth int) (lines []string) {
	view.Walk(v, maxDepth, func(v view.Value, path view.Path) view.Action {
		lines = append(lines, fmt.Sprint(path, "=", v))
		return view.Enter
	})
	return lines
}

type point struct{ X, Y float32 }

type everything struct {
	Flag    bool
	Int     int8
	Uint    uint
	Complex complex64
	Fixed   fixed.Num
	Text    string
	Time    time.Time
	Self    biota.Ref[everything]
	None    biota.Ref[everything]
	Skipped int `biota:"-"`
	Array   [2]point
	Slices  [][]bool
	Map     map[string]*point
	Any     []any
}

func TestValueLooksTheSameInMemoryAndInASave(t *testing.T) {
	schema := biota.NewSchema()
	biota.Register[everything](schema, "Thing")
	biota.RegisterValue[point](schema, "Point")
	w, err := biota.NewWorld(schema)
	if err != nil {
		t.Fatal(err)
	}
	ref := biota.Create(w, everything{
		Flag: true, Int: -3, Uint: 4, Complex: 1 - 2i, Fixed: 3 << 31, Text: "a\n", Time: time.Unix(1, 5), Skipped: 9,
		Slices: [][]bool{nil, {}, {true}}, Map: map[string]*point{"b": {0.1, 2}, "a": nil}, Any: []any{nil, point{}, &point{}},
	})
	ref.Write(w).Self = ref
	var file bytes.Buffer
	if err := save.Write(&file, w); err != nil {
		t.Fatal(err)
	}
	_, src, err := savefile.Sniff(&file)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := savefile.Read(src, savefile.NewBudget(savefile.DefaultLimit))
	if err != nil {
		t.Fatal(err)
	}
	inSave := doc.Table("Thing").At(0).View()
	inMemory := &plan.View{Schema: bridge.Store(w).Schema(), Type: plan.For[everything](), At: unsafe.Pointer(ref.Read(w))}

	lines := walk(inMemory, 10)
	check(t, walk(inSave, 10), lines...)
	check(t, diff(view.Differ{}, inMemory, inSave))
	for _, want := range []string{
		".Int=-3", ".Complex=(1-2i)", ".Fixed=1.5", `.Text="a\n"`, ".Time=1970-01-01T00:00:01.000000005Z", ".Self=Thing#0.1", ".None=nil",
		".Slices=[nil, [], [true]]", `.Map={"a": nil, "b": &{X: 0.1, Y: 2}}`, `.Map["b"].X=0.1`, `.Map["b"]="b"`, ".Any[2]=*Point(&{X: 0, Y: 0})",
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("the walk lacks %s in %q", want, lines)
		}
	}
}

func TestDiffPairsFieldsByNameAndElementsByIndex(t *testing.T) {
	type old struct {
		Gone  bool
		Same  int8
		Items []int8
		Kind  int8
	}
	type current struct {
		Items []int64
		Added bool
		Kind  string
		Same  int64
	}
	check(t, diff(view.Differ{}, of(old{Same: 1, Items: []int8{1, 2}}), of(current{Same: 1, Items: []int64{1, 3, 4}, Kind: "0"})),
		".Gone false <nil>", ".Items[1] 2 3", ".Items[2] <nil> 4", `.Kind 0 "0"`, ".Added <nil> false")
}

func TestEntriesOfTheFirstMapComeFirstUnlessSorted(t *testing.T) {
	a, b := of(map[int8]int8{2: 0, 3: 0}), of(map[int8]int8{1: 0, 3: 1})
	check(t, diff(view.Differ{}, a, b), "[2] 0 <nil>", "[3] 0 1", "[1] <nil> 0")
	check(t, diff(view.Differ{SortEntries: true}, a, b), "[1] <nil> 0", "[2] 0 <nil>", "[3] 0 1")
}

func TestDiffStopsAndSkipsWhenTold(t *testing.T) {
	a, b := of([]point{{1, 1}, {1, 1}}), of([]point{{2, 2}, {2, 2}})
	skipFirst := func(path view.Path, _, _ view.Value) bool { return path.String() == "[0]" }
	check(t, diff(view.Differ{Skip: skipFirst}, a, b), "[1].X 1 2", "[1].Y 1 2")
	reports := 0
	d := view.Differ{Report: func(view.Path, view.Value, view.Value) bool { reports++; return false }}
	if d.Diff(a, b); reports != 1 {
		t.Errorf("%d reports after the first said to stop", reports-1)
	}
}

func TestWalkPassesOverAValueAndStopsWhenTold(t *testing.T) {
	actions := map[string]view.Action{"[0]": view.Pass, "[1].X": view.Stop}
	var paths []string
	view.Walk(of(make([]point, 3)), 10, func(_ view.Value, path view.Path) view.Action {
		paths = append(paths, path.String())
		return actions[path.String()]
	})
	check(t, paths, "", "[0]", "[1]", "[1].X")
}

func TestPairsStartAtAnIndex(t *testing.T) {
	for _, values := range [][2]view.Value{
		{of([]int8{5, 6}), of([]int8{7, 8, 9})},
		{of(map[int8]int8{0: 5, 1: 6}), of(map[int8]int8{0: 7, 1: 8, 2: 9})},
	} {
		var lines []string
		for pair := range new(view.Differ).Pairs(values[0], values[1], 1) {
			lines = append(lines, fmt.Sprint(pair.Step, pair.A, pair.B))
		}
		check(t, lines, "[1] 6 8", "[2] <nil> 9")
	}
}

func TestPointerCycleEndsEveryReading(t *testing.T) {
	type ring struct{ Left, Right *ring }
	a, b := new(ring), new(ring)
	*a, *b = ring{a, a}, ring{b, b}
	if text := view.Format(of(a)); len(text) > 3*view.MaxText || !strings.Contains(text, "...") {
		t.Errorf("it prints as %s", text)
	}
	if n := len(walk(of(a), 20)); n != 2*21 {
		// Each level is a pointer and a struct.
		t.Errorf("a walk to depth 20 visits %d values", n)
	}
	check(t, diff(view.Differ{MaxDepth: 20}, of(a), of(b)))
}
