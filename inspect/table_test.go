package inspect

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

func rowIDs(p tablePage) (ids []string) {
	for _, r := range p.Rows {
		ids = append(ids, r.ID)
	}
	return ids
}

func TestPagesListEachLiveObjectOnceInOrder(t *testing.T) {
	z := newZoo(t)
	var refs []biota.Ref[Beast]
	for range 400 {
		refs = append(refs, z.add(Beast{Name: "moth"}))
	}
	var want []string
	for i, ref := range refs {
		if i%3 == 0 || i > 60 && i < 200 {
			ref.Destroy(z.w)
		} else {
			want = append(want, name(ref.ID()))
		}
	}
	for _, query := range []string{"", "moth"} {
		var got []string
		for offset := 0; offset < 300; offset += pageRows {
			page := ask[tablePage](z.client, "table", "type", "Beast", "offset", fmt.Sprint(offset), "q", query)
			equal(t, "the total", page.Total, len(want))
			got = append(got, rowIDs(page)...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with the search %q the pages hold\n%v\nwant\n%v", query, got, want)
		}
	}
}

func TestRowsSumUpFieldsAndMarkWhatChanged(t *testing.T) {
	z := newZoo(t)
	prey := z.add(Beast{})
	b := z.add(Beast{Name: "moth", Target: prey, Mass: fixed.MustParse("1.23456"), Brain: Wander{3}, Bag: map[string][2]int{"a": {}}})
	z.tick(func() {
		b.Write(z.w).Pos.Y = 0.012345
		prey.Destroy(z.w)
		z.add(Beast{})
	})
	page := ask[tablePage](z.client, "table", "type", "Beast")
	var got []string
	for i, c := range page.Rows[0].Cells {
		got = append(got, page.Columns[i].Name+"="+c.Text+map[bool]string{true: "*"}[c.Changed]+map[bool]string{true: "†"}[c.Dead])
	}
	equal(t, "the row", strings.Join(got, " "), `Pos={0, 0.0123}* Age=0 Name="moth" Health=0 Gold=0 Mass=1.23 Tame=false Mood=0 `+
		`Born=0001-01-01T00:00:00Z Phase=(0+0i) Target=Beast#0.1† Kids=nil Bag=1 entry Grudge=nil Brain=Wander{3} Next=nil secret=0`)
	equal(t, "which rows are new", [2]bool{page.Rows[0].New, page.Rows[1].New}, [2]bool{false, true})
	equal(t, "a type that is no struct", ask[tablePage](z.client, "table", "type", "Level").Rows[0].Cells[0].Text, "0")
}

func TestSearchesAndSorts(t *testing.T) {
	z := newZoo(t)
	a := z.add(Beast{Name: "Grey Moth", Health: 9, Gold: math.MaxUint64, Body: Body{Pos: Vec{0.1, 0}}, Brain: Wander{4}})
	z.add(Beast{Name: "wasp", Health: 10, Gold: math.MaxUint64 - 1, Target: a, Bag: map[string][2]int{"a]b": {}, "gem stone": {7, 77}}})
	z.add(Beast{Name: "a=b", Health: -3, Tame: true, Target: z.add(Beast{}), Kids: make([]biota.Own[Beast], 2), Brain: &Chase{}, Body: Body{Pos: Vec{-5, 0}}}).Read(z.w).Target.Destroy(z.w)
	a.Write(z.w).Pos.Y = float32(math.NaN())
	z.w.Sweep()
	file := opened(t, saved(t, z.w, "zoo.biota"))
	slots := func(form ...string) string {
		form = append(form, "type", "Beast")
		ids := rowIDs(ask[tablePage](z.client, "table", form...))
		if inFile := rowIDs(ask[tablePage](file, "table", form...)); !slices.Equal(inFile, ids) {
			t.Errorf("%q finds %v in the world, and %v in its save", form, ids, inFile)
		}
		return strings.NewReplacer("Beast#", "", ".1", "").Replace(strings.Join(ids, ""))
	}
	for query, want := range map[string]string{
		"MOTH": "0", `"grey moth"`: "0", `"a=b"`: "3", "77": "1", "stone": "1", "chase": "3", "#3.": "3", "Beast#0.1": "01", "nowhere": "", "NaN": "0", "Brain:chase": "3",
		"Health<10": "03", "health>=10": "1", "Health!=9": "13", "Health=9.0": "0", "Health<10 Health>0": "0",
		"Pos.X=0.1": "0", "Body.Pos.X<0": "3", "Gold=18446744073709551614": "1", "Tame=true": "3", "Name=WASP": "1", "Name:a": "13",
		`Name="Grey Moth"`: "0", "Target=nil": "0", "Target=dead": "3", "Target=Beast#0.1": "1", "Kids>1": "3", "Kids=0": "01",
		`Bag["gem stone"][1]>70`: "1", "Kids[5]=nil": "", "Brain=Chase": "3", "Brain!=Wander": "13", "Brain.Speed=4": "0", `"`: "",
	} {
		equal(t, query, slots("q", query), want)
	}
	for by, want := range map[string]string{".Health": "301", ".Name": "301", ".Body.Pos": "310", ".Kids": "013"} {
		equal(t, "sorted by "+by, slots("sort", by), want)
	}
	equal(t, "sorted down", slots("sort", ".Health", "order", "down", "q", "Health>0"), "10")

	z.refuses(http.StatusBadRequest, "Beast has no field Helth", "table", "type", "Beast", "q", "Helth<3")
	z.refuses(http.StatusNotFound, `no type named "Bird"`, "table", "type", "Bird")
	z.refuses(http.StatusBadRequest, "offset", "table", "type", "Beast", "offset", "-50")
}

func TestSearchStopsCountingOnceItsPageIsFull(t *testing.T) {
	z := newZoo(t)
	for range countedObjects + 100 {
		biota.Create(z.w, Loop{})
	}
	page := ask[tablePage](z.client, "table", "type", "Loop", "q", "Left=nil")
	if !page.More || page.Total != countedObjects || len(page.Rows) != pageRows {
		t.Errorf("it found %d, with %d rows, and More is %t", page.Total, len(page.Rows), page.More)
	}
}

type (
	Idle   struct{}
	Circle int
)

func (Idle) think()   {}
func (Circle) think() {}

func TestSearchFindsWhatAnInterfaceHoldsWhateverItsKind(t *testing.T) {
	s := zooSchema()
	biota.RegisterValue[Idle](s, "Idle")
	biota.RegisterValue[Circle](s, "Circle")
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	for _, brain := range []Brain{Idle{}, Circle(3), &Chase{}, nil} {
		biota.Create(w, Beast{Brain: brain})
	}
	in := New(w)
	for where, browser := range map[string]client{"world": {t, in, in.Poll}, "save": opened(t, saved(t, w, "zoo.biota"))} {
		for query, want := range map[string]string{
			"Brain=Idle": "0", "Brain!=idle": "123", "Brain=Circle": "1", "Brain!=Circle": "023", "Brain=3": "1",
			"Brain=*Chase": "2", "Brain=nil": "3", "Brain=NIL": "3", "Brain!=Nil": "012",
		} {
			ids := rowIDs(ask[tablePage](browser, "table", "type", "Beast", "q", query))
			equal(t, query+" in the "+where, strings.NewReplacer("Beast#", "", ".1", "").Replace(strings.Join(ids, "")), want)
		}
	}
}
