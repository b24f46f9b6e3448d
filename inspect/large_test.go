package inspect

import (
	"fmt"
	"net/http"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/race"
	"github.com/biota/biota/sim"
)

type Ore struct{}

var (
	ores       = biota.NewCatalog[Ore]("Ores")
	gold, iron = ores.Add("gold", Ore{}), ores.Add("iron", Ore{})
)

func init() { ores.Alias("pyrite", gold) }

// Soil counts the calls of its String method.
type Soil uint8

var soilsNamed atomic.Int64

func (s Soil) String() string {
	soilsNamed.Add(1)
	return [...]string{"air", "clay"}[s]
}

type Tile struct {
	Soil Soil
	Ore  biota.Def[Ore]
}

type Claim struct {
	Miner biota.Ref[Miner]
	Ore   biota.Def[Ore]
	Place [2]int8
}

type Mine struct {
	Tiles  biota.Grid[Tile]
	Shifts biota.List[biota.Ref[Miner]]
	Notes  biota.Map[int32, string]
	Claims biota.Map[Claim, biota.Ref[Miner]]
	Prices biota.Map[string, int]
}

type Miner struct{ Seeks biota.Def[Ore] }

// newMines is newZoo for a world of mines.
func newMines(t *testing.T, opts ...biota.Option) *zoo {
	t.Helper()
	s := biota.NewSchema()
	biota.RegisterCatalog(s, ores)
	biota.Register[Mine](s, "Mine")
	biota.Register[Miner](s, "Miner")
	w, err := biota.NewWorld(s, opts...)
	if err != nil {
		t.Fatal(err)
	}
	z := &zoo{w: w, history: sim.NewHistory(w, 20)}
	in := New(w, History(z.history), Controls(&z.paused, func() error { return nil }))
	z.client = client{t: t, in: in, frame: in.Poll}
	return z
}

// addMine adds Mine#0.1, a side by side grid with a list and a map of n each, and two
// miners. The second is only at the end of the list, and gold only in the last cell.
func (z *zoo) addMine(side, n int) biota.Ref[Mine] {
	first, last := biota.Create(z.w, Miner{Seeks: iron}), biota.Create(z.w, Miner{})
	m := Mine{Tiles: biota.NewGrid[Tile](side, side)}
	for i := range side * side {
		m.Tiles.Set(i%side, i/side, Tile{Soil: 1})
	}
	m.Tiles.Set(side-1, side-1, Tile{1, gold})
	for i := range n {
		m.Shifts.Push(first)
		m.Notes.Set(int32(2*i), "dug")
	}
	m.Shifts.Set(n-1, last)
	m.Claims.Set(Claim{first, gold, [2]int8{1, -2}}, first)
	m.Prices.Set(`a"],b`, 1)
	ref := biota.Create(z.w, m)
	z.tick(func() {})
	return ref
}

func TestNoPollWalksALargeContainer(t *testing.T) {
	const side, n = 1024, 1 << 16
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // each core would fill a pool of its own
	z := newMines(t)
	ref := z.addMine(side, n)
	z.tick(func() {
		// No block of the map is shared with the tick before, so comparing reads them all.
		m := ref.Write(z.w)
		for key, note := range m.Notes.All() {
			m.Notes.Set(key, strings.Clone(note))
		}
		m.Notes.Set(2*n-2, "flooded")
		m.Tiles.Set(1000, 1001, Tile{1, iron})
	})

	// A visit gets all the time that it wants, and its work is counted before the request
	// goes on. Every walk allocates for each element or block, names soils, or compares.
	var most, named uint64
	timeline := z.in.timeline.(*worldTimeline)
	unused := *timeline.reader
	z.frame = func() {
		if len(z.in.queue.jobs) == 0 {
			return
		}
		j := <-z.in.queue.jobs
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		soilsNamed.Store(0)
		err := j.run(time.Now().Add(time.Hour))
		runtime.ReadMemStats(&after)
		most, named = max(most, after.TotalAlloc-before.TotalAlloc), max(named, uint64(soilsNamed.Load()))
		j.done <- err
	}
	for _, c := range []struct {
		api  string
		form []string
		want string
	}{
		{"status", nil, `"name":"Mine"`},
		{"table", []string{"type", "Mine"}, `"text":"1024 × 1024 cells","changed":true`},
		{"table", []string{"type", "Mine", "q", "gold", "sort", "Notes"}, `"total":1`},
		{"table", []string{"type", "Mine", "q", "Notes:nowhere"}, `"total":0`},
		{"table", []string{"type", "Mine", "q", "Tiles[1023,1023].Ore=gold Notes[131070]=flooded Shifts[65535]=Miner#1.1"}, `"total":1`},
		{"object", []string{"id", "Mine#0.1", "open", ".Tiles.Cells", "from", "1048570.Tiles.Cells"}, `"label":"[1023,1023]"`},
		{"object", []string{"id", "Mine#0.1", "open", ".Notes", "in", ".Notes", "seek", "131070"}, `"was":{"kind":"string","text":"\"dug\""}`},
		{"relations", []string{"id", "Miner#1.1"}, `"path":"Shifts[65535]"`},
		{"relations", []string{"id", "Mine#0.1"}, `"id":"Miner#1.1"`},
		{"cycles", nil, `"total":0`},
		{"changes", nil, `"path":"Tiles.Cells[1000,1001].Ore"`},
		{"changes", nil, `"path":"Notes[131070]"`},
		{"edit", []string{"id", "Mine#0.1", "path", ".Tiles.Cells[5,900].Ore", "text", "iron"}, ""},
		{"edit", []string{"id", "Mine#0.1", "path", ".Notes[131070]", "text", "dry"}, ""},
	} {
		most, named = 0, 0
		if reply := z.must(c.api, c.form...); !strings.Contains(reply, c.want) {
			t.Errorf("%s %q lacks %s: %.500s", c.api, c.form, c.want, reply)
		}
		compared := !reflect.DeepEqual(*timeline.reader, unused)
		if !race.Enabled && most > 64<<10 || named > pageParts || compared {
			t.Errorf("one visit of %s %q allocated %d bytes and named %d soils; it compared containers: %t", c.api, c.form, most, named, compared)
		}
	}
}

func TestPostponedWorkSeesOneTickWhileTheGameWrites(t *testing.T) {
	z := newMines(t)
	ref := z.addMine(64, 1000)
	in := New(z.w)
	running := client{t, in, func() {
		in.Poll()
		// Gold is somewhere at every tick, but moves against the direction of a search.
		m, tick := ref.Write(z.w), int(z.w.Tick())
		m.Tiles.Set(63, 63-(tick-1)%64, Tile{})
		m.Tiles.Set(63, 63-tick%64, Tile{1, gold})
		z.w.EndTick()
	}}
	for range 20 {
		equal(t, "the search", running.slotsOf("Mine", "q", "Tiles:gold"), "0")
	}
}

// Under the race detector this also shows that a copy shares nothing that the game writes.
func TestEveryViewOfALargeObjectAnswersWhileTheGameWrites(t *testing.T) {
	for _, opts := range [][]biota.Option{nil, {biota.Checked()}} {
		z := newMines(t, opts...)
		ref := z.addMine(24, 300)
		running := client{t, z.in, func() {
			z.in.Poll()
			z.tick(func() {
				m, i := ref.Write(z.w), int(z.w.Tick()%24)
				m.Tiles.Set(i, i, Tile{Soil(z.w.Tick() % 5 % 2), iron})
				m.Notes.Set(int32(i), fmt.Sprint(z.w.Tick()))
				m.Shifts.Set(i, m.Shifts.Get(0))
			})
		}}
		for range 3 {
			for _, c := range [][]string{
				{"Mine#0.1", "table", "type", "Mine", "q", "gold dug"},
				{"Notes", "object", "id", "Mine#0.1", "open", ".Notes", "open", ".Tiles.Cells", "open", ".Shifts", "in", ".Notes", "seek", "7"},
				{"Shifts[299]", "relations", "id", "Miner#1.1"},
				{"Notes[", "changes"},
			} {
				if reply := running.must(c[1], c[2:]...); !strings.Contains(reply, c[0]) {
					t.Errorf("%q lacks %q: %.300s", c[1:], c[0], reply)
				}
			}
		}
	}
}

func TestSearchFindsZeroCellsOnlyWhereThereAreSome(t *testing.T) {
	z := newMines(t)
	z.addMine(20, 1)
	biota.Create(z.w, Mine{Tiles: biota.NewGrid[Tile](1<<15, 1<<15)})
	for query, want := range map[string]string{"air": "1", "clay": "0", "Tiles[30000,30000].Soil=air": "1"} {
		equal(t, query, z.slotsOf("Mine", "q", query), want)
	}
}

func TestChangesPageAmongLargeObjectsThatWereOnlyWritten(t *testing.T) {
	z := newMines(t)
	for range 200 {
		biota.Create(z.w, Mine{Tiles: biota.NewGrid[Tile](20, 20)})
	}
	var want, got []string
	z.tick(func() {
		for ref, m := range biota.All[Mine](z.w).Write() {
			if z.w.Rand().IntN(2) == 0 {
				m.Tiles.Set(3, 4, Tile{Soil: 1})
				want = append(want, strings.Replace(name(ref.ID()), "Beast", "Mine", 1))
			}
		}
		biota.Create(z.w, Miner{})
	})
	want = append(want, "Miner#0.1")
	for offset := 0; offset < 200; offset += pageRows {
		list := ask[changeList](z.client, "changes", "offset", fmt.Sprint(offset))
		equal(t, "the total", list.Total, len(want))
		for _, o := range list.Objects {
			got = append(got, o.ID)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestMemoryOfContainersIsNearWhatStatsCounts(t *testing.T) {
	for what, fill := range map[string]func(m *Mine, i int, miner biota.Ref[Miner]){
		"a grid that is an eighth written": func(m *Mine, i int, _ biota.Ref[Miner]) { m.Tiles.Set(i%512, i/512, Tile{Soil: 1}) },
		"a list":                           func(m *Mine, _ int, miner biota.Ref[Miner]) { m.Shifts.Push(miner) },
		"a map of long strings":            func(m *Mine, i int, _ biota.Ref[Miner]) { m.Notes.Set(int32(i), strings.Repeat("x", 100)) },
	} {
		z := newMines(t)
		miner := biota.Create(z.w, Miner{})
		m := biota.Create(z.w, Mine{Tiles: biota.NewGrid[Tile](512, 512)}).Write(z.w)
		for i := range 1 << 15 {
			fill(m, i, miner)
		}
		got, want := ask[status](z.client, "status").Types[0].Bytes, z.w.Stats().Types[0].Bytes
		if got < want*2/3 || got > want*3/2 {
			t.Errorf("%s takes %d bytes, and the estimate is %d", what, want, got)
		}
	}
}

func TestPageJumpsToACellAnElementOrAKey(t *testing.T) {
	z := newMines(t)
	z.addMine(60, 3000)
	for where, browser := range map[string]client{"world": z.client, "save": opened(t, saved(t, z.w, "mine.biota"))} {
		jump := func(path, text string) *node {
			return browser.fieldsOf("Mine#0.1", "open", path, "in", path, "seek", text)[path]
		}
		for _, c := range [][3]string{
			{".Tiles.Cells", "59, 58", "[59,58]"}, {".Tiles.Cells", "[0,1]", "[0,1]"}, {".Tiles.Cells", "61", "[1,1]"}, {".Shifts", "2999", "[2999]"},
			{".Notes", "0", "[0]"}, {".Notes", "5000", "[5000]"}, {".Prices", `a"],b`, `["a\"],b"]`},
			{".Claims", `Miner#0.1,"gold",{1,-2}`, `[{Miner#0.1, "gold", {1, -2}}]`},
		} {
			if n := jump(c[0], c[1]); n.Parts[0].Label != c[2] || !n.Parts[0].Sought || n.Message != "" {
				t.Errorf("in the %s, a jump to %s in %s starts at %s: %s", where, c[1], c[0], n.Parts[0].Label, n.Message)
			}
		}
		for _, c := range [][3]string{
			{".Tiles.Cells", "60,0", "from 0,0 to 59,59"}, {".Tiles.Cells", "0,60", "no cell"}, {".Tiles.Cells", "0,99999999999999999999", "no cell"},
			{".Shifts", "1,1", "from 0 to 2999"}, {".Shifts", "-1", "no item"}, {".Notes", "4999", "no key 4999"}, {".Notes", "x", "key"}, {".Claims", "{", "key"},
		} {
			if n := jump(c[0], c[1]); !strings.Contains(n.Message, c[2]) || n.Parts[0].Sought {
				t.Errorf("in the %s, a jump to %s in %s says %q", where, c[1], c[0], n.Message)
			}
		}
		equal(t, "a page of cells in the "+where, len(jump(".Tiles.Cells", "0,0").Parts), pageParts)
		equal(t, "a search of a cell in the "+where, browser.slotsOf("Mine", "q", "Tiles[59,59].Ore=gold Tiles.Cells[0,0].Soil=1"), "0")
	}
	for key, want := range map[string]string{"4999": "[5000]", "-7": "[0]", "99999": "[5998]"} {
		equal(t, "where "+key+" would be", z.fieldsOf("Mine#0.1", "open", ".Notes", "in", ".Notes", "seek", key)[".Notes"].Parts[0].Label, want)
	}
}

func TestPageOfAContainerShowsWhatChanged(t *testing.T) {
	z := newMines(t)
	ref := z.addMine(30, 300)
	before := saved(t, z.w, "a.biota")
	z.tick(func() {
		m := ref.Write(z.w)
		m.Tiles.Set(4, 2, Tile{1, iron})
		m.Notes.Set(202, "flooded")
		m.Notes.Set(203, "new")
		m.Notes.Delete(204)
		m.Notes.Delete(598)
		m.Notes.Delete(0)
		m.Shifts.Get(0).Destroy(z.w)
	})
	changed := func(browser client, path string, from int) (texts []string) {
		for _, part := range browser.fieldsOf("Mine#0.1", "open", path, "from", fmt.Sprint(from, path))[path].Parts {
			if part.Was != nil {
				texts = append(texts, part.Label+part.Was.Text+">"+part.Text)
			} else if part.Changed {
				texts = append(texts, part.Label)
			}
		}
		return texts
	}
	equal(t, "a middle page", fmt.Sprint(changed(z.client, ".Notes", 100)), `[[202]"dug">"flooded" [203]absent>"new" [204]"dug">absent]`)
	equal(t, "the last page", fmt.Sprint(changed(z.client, ".Notes", 250)), `[[598]"dug">absent]`)
	equal(t, "a dead handle", z.fieldsOf("Mine#0.1", "open", ".Shifts")[".Shifts[0]"].Dead, true)
	for _, browser := range []client{z.client, opened(t, before, saved(t, z.w, "b.biota"))} {
		equal(t, "the cells", fmt.Sprint(changed(browser, ".Tiles.Cells", 50)), "[[4,2]]")
		fields := ask[changeList](browser, "changes").Objects[0].Fields
		equal(t, "the list of changes", fmt.Sprint(len(fields), fields[0].Path), "6Tiles.Cells[4,2].Ore")
	}
}

func TestEditSetsOneElementAndARewindUndoesIt(t *testing.T) {
	for _, c := range []struct {
		path, text string
		same       func(m *Mine)
	}{
		{".Tiles.Cells[3,19].Soil", "0", func(m *Mine) { m.Tiles.Set(3, 19, Tile{}) }},
		{".Tiles.Cells[3,4].Ore", "pyrite", func(m *Mine) { m.Tiles.Set(3, 4, Tile{1, gold}) }},
		{".Tiles.Cells[19,19].Ore", "nil", func(m *Mine) { m.Tiles.Set(19, 19, Tile{Soil: 1}) }},
		{".Shifts[7]", "Miner#1.1", func(m *Mine) { m.Shifts.Set(7, m.Shifts.Get(299)) }},
		{".Notes[14]", "wet", func(m *Mine) { m.Notes.Set(14, "wet") }},
		{`.Prices["a\"],b"]`, "5", func(m *Mine) { m.Prices.Set(`a"],b`, 5) }},
		{`.Claims[{Miner#0.1, "gold", {1, -2}}]`, "nil", func(m *Mine) {
			claim, _, _ := m.Claims.Min()
			m.Claims.Set(claim, biota.Ref[Miner]{})
		}},
	} {
		for mode, opts := range modes {
			z, twin := newMines(t, opts...), newMines(t, opts...)
			z.addMine(20, 300)
			c.same(twin.addMine(20, 300).Write(twin.w))
			before := z.w.Checksum()
			z.tick(func() {})
			twin.tick(func() {})
			cell, _, _ := strings.Cut(strings.TrimPrefix(c.path, ".Tiles.Cells"), ".")
			shown := z.fieldsOf("Mine#0.1", "open", ".Shifts", "open", ".Notes", "open", ".Tiles.Cells", "in", ".Tiles.Cells", "seek", cell)
			equal(t, c.path+" is offered, and the width is not", shown[c.path].Editable && !shown[".Tiles.Width"].Editable, true)
			z.must("edit", "id", "Mine#0.1", "path", c.path, "text", c.text)
			if diff := biota.Diff(z.w, twin.w); len(diff) > 0 || z.w.Checksum() != twin.w.Checksum() {
				t.Errorf("%s: %s = %s differs from Go's: %v", mode, c.path, c.text, diff)
			}
			z.must("rewind", "at", "1")
			equal(t, mode+": the checksum after "+c.path+" is rewound", z.w.Checksum(), before)
		}
	}
}

func TestBadEditOfAContainerChangesNothing(t *testing.T) {
	z := newMines(t, biota.Checked())
	z.addMine(20, 300)
	before := z.w.Checksum()
	for _, c := range [][3]string{
		{".Tiles.Width", "5", "a grid's size cannot be edited"},
		{".Tiles", "5", "cannot be typed in"},
		{".Tiles.Cells[20,0].Soil", "0", "no such field"},
		{".Tiles.Cells[0,0].Soil", "256", "from 0 to 255"},
		{".Tiles.Cells[0,0].Ore", "glod", `"glod" is not in the catalog Ores: give one of nil, gold, iron`},
		{".Shifts[300]", "nil", "no such field"},
		{".Shifts[0]", "Miner#9.1", "not alive"},
		{".Notes[1]", "new", "no such field"},
		{".Notes[x]", "new", "whole number"},
		{".Claims[{nil}]", "nil", "a key is written like {nil, nil, {0, 0}}"},
	} {
		z.refuses(http.StatusBadRequest, c[2], "edit", "id", "Mine#0.1", "path", c[0], "text", c[1])
	}
	equal(t, "the checksum", z.w.Checksum(), before)
}

func TestDefIsShownSearchedAndSortedByName(t *testing.T) {
	z := newMines(t)
	for _, ore := range []biota.Def[Ore]{iron, gold, {}} {
		biota.Create(z.w, Miner{ore})
	}
	equal(t, "its field", z.fieldsOf("Miner#0.1")[".Seeks"].display, display{Kind: "def", Text: "iron"})
	equal(t, "its cell", ask[tablePage](z.client, "table", "type", "Miner").Rows[1].Cells[0].Text, "gold")
	for _, browser := range []client{z.client, opened(t, saved(t, z.w, "miners.biota"))} {
		for query, want := range map[string]string{"gol": "1", "Seeks=GOLD": "1", "Seeks!=gold": "02", "Seeks:ro": "0", `Seeks=""`: "2"} {
			equal(t, query, browser.slotsOf("Miner", "q", query), want)
		}
		equal(t, "sorted", browser.slotsOf("Miner", "sort", "Seeks"), "210")
	}
	for query, want := range map[string]string{"Seeks=nil": "2", "Seeks!=nil": "01", "Seeks=pyrite": "1"} {
		equal(t, query, z.slotsOf("Miner", "q", query), want)
	}
	z.refuses(http.StatusBadRequest, `"glod" is not in the catalog Ores: give one of nil, gold, iron`, "table", "type", "Miner", "q", "Seeks!=glod")
}

func TestLongCatalogOffersTheLikeliestChoices(t *testing.T) {
	long := biota.NewCatalog[Ore]("Long")
	for i := range 100 {
		long.Add(fmt.Sprint("ore", i), Ore{})
	}
	long.Add("zinc", Ore{})
	s := biota.NewSchema()
	biota.RegisterCatalog(s, long)
	biota.Register[Miner](s, "Miner")
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	biota.Create(w, Miner{})
	in := New(w)
	for _, part := range []string{"give one of nil, zinc, ore0, ", " and 81 more"} {
		client{t, in, in.Poll}.refuses(http.StatusBadRequest, part, "edit", "id", "Miner#0.1", "path", ".Seeks", "text", "zink")
	}
}
