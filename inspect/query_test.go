package inspect

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// slotsOf returns the slots of the rows that a table request gives, as in "013".
func (c client) slotsOf(typeName string, form ...string) string {
	c.t.Helper()
	ids := rowIDs(ask[tablePage](c, "table", append(form, "type", typeName)...))
	return strings.NewReplacer(typeName+"#", "", ".1", "").Replace(strings.Join(ids, ""))
}

func TestSearchAllowsSpacesRoundAnOperator(t *testing.T) {
	z := newZoo(t)
	z.add(Beast{Name: "grey moth", Health: 9, Bag: map[string][2]int{"a < b": {1, 2}}})
	z.add(Beast{Name: "<none>", Health: 10})
	for query, want := range map[string]string{
		"Health < 10": "0", "Health <10": "0", "Health< 10": "0", " Health\t>= 10 ": "1", "Health != 9": "1", "Health == 9": "0",
		`moth Name = "grey moth" Health > -1`: "0", "Name: mo": "0", `Bag["a < b"][1] > 1`: "0", ".Health<10": "0", "<none>": "1", `Name=""`: "",
	} {
		equal(t, query, z.slotsOf("Beast", "q", query), want)
	}
}

func TestSearchThatCannotMatchSaysWhy(t *testing.T) {
	z := newZoo(t)
	z.add(Beast{})
	z.add(Beast{Brain: Wander{}, Next: &Vec{}, Kids: make([]biota.Own[Beast], 1), Bag: map[string][2]int{"a": {}}})
	for _, browser := range []client{z.client, opened(t, saved(t, z.w, "zoo.biota"))} {
		for query, message := range map[string]string{
			"Health<abc":         `Beast.Health is a number, and "abc" is not one`,
			"Health!=abc":        `"abc" is not one`,
			"Health=>3":          `">3" is not one`,
			"Health>99 Mass=abc": "Beast.Mass is a number",
			"Health<":            "Health< lacks a value",
			"< 10":               "< lacks a field",
			"a && b":             "a search has no &&",
			"Pos.Z>1":            "Beast.Pos has no field Z: its fields are X, Y",
			"Pos.Z:a":            "Beast.Pos has no field Z",
			"Next.Z!=1":          "Beast.Next has no field Z",
			"Brain.Sped>1":       "Beast.Brain has no field Sped",
			"Brain.Speed>abc":    "Beast.Brain.Speed is a number",
			"Pos>1":              "Beast.Pos is a struct: test one of its fields: X, Y",
			"Pos[0]=1":           "takes no index",
			"Health.X=1":         "has no parts",
			"Target.Name=a":      "which a search does not follow",
			"Target!=abc":        "nil, dead or one such as",
			"Target>nil":         "has no order",
			"Tame=yes":           "true or false",
			"Born>today":         "Beast.Born is a time",
			"Phase=abc":          "a complex number",
			"Kids>many":          "compared by its length",
			"Kids.Name=a":        "choose one of its items",
			"Kids[x]=nil":        "its index is a whole number",
			`Bag["a"][0]<x`:      "is a number",
		} {
			browser.refuses(http.StatusBadRequest, message, "table", "type", "Beast", "q", query)
		}
		browser.refuses(http.StatusBadRequest, "Beast.Pos has no field Z", "table", "type", "Beast", "sort", "Pos.Z")
		// These are sound, and only happen to match nothing.
		for _, query := range []string{"Brain=Chase", `Bag["z"][0]=1`, "Kids[7]=nil", "Next.X=1", "Target=dead"} {
			equal(t, query, browser.slotsOf("Beast", "q", query), "")
		}
		equal(t, "a type that is no struct", browser.slotsOf("Level", "q", "Value<1", "sort", ".Value"), "0")
	}
}

type Stance int16

func (s *Stance) String() string { return [...]string{"low", "high guard"}[*s] }

type Plan struct {
	Mood Mood
	Wait time.Duration
}

type Gauge struct {
	Mood   Mood
	Stance Stance
	Wait   time.Duration
	Plan   Plan
	Share  fixed.Num
	At     Vec
	Since  time.Time
	Count  int64
	Total  uint64
}

func gauges(t *testing.T, all ...Gauge) (*biota.World, client) {
	t.Helper()
	s := biota.NewSchema()
	biota.Register[Gauge](s, "Gauge")
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range all {
		biota.Create(w, g)
	}
	in := New(w)
	return w, client{t, in, in.Poll}
}

func TestSearchFindsAValueAsThePageShowsIt(t *testing.T) {
	tenth := fixed.MustParse("0.1") - 1 // as a division leaves it
	_, browser := gauges(t,
		Gauge{Mood: 1, Wait: 1500 * time.Millisecond, Share: tenth, At: Vec{5.001, 1.2299}},
		Gauge{Stance: 1, Wait: time.Minute, Plan: Plan{1, 2500 * time.Millisecond}},
		Gauge{Mood: 9}) // whose String panics
	cells := ask[tablePage](browser, "table", "type", "Gauge").Rows[1].Cells
	equal(t, "the names", cells[0].Name+" "+cells[1].Name+" "+cells[2].Name+" "+cells[3].Text, "calm high guard 1m0s {cross, 2.5s}")
	for query, want := range map[string]string{
		"Mood=cross": "0", "Mood!=CROSS": "12", "Mood=1": "0", "Plan.Mood=cross": "1", "cross": "01", "Plan:cross": "1", "panic": "", `Stance="high guard"`: "1",
		"1.5s": "0", "2.5s": "1", "Wait=1.5s": "0", "Wait=1500ms": "0", "Wait>2s": "1", "Wait=1500000000": "0",
		"0.1": "0", "Share=0.1": "0", "Share!=0.1": "12", "Share<0.1": "012", "1.23": "0", "At.X=5.00": "0", "At.X=5": "", "At.X>5": "0",
		"At={5.00, 1.23}": "0", "Plan!={cross, 2.5s}": "02",
	} {
		equal(t, query, browser.slotsOf("Gauge", "q", query), want)
	}
	equal(t, "the hint for a misspelt name", ask[tablePage](browser, "table", "type", "Gauge", "q", "Mood!=crss").Hint,
		`No Gauge has "crss" as its Mood. Those searched have calm, cross.`)
	equal(t, "the hint for a right one", ask[tablePage](browser, "table", "type", "Gauge", "q", "Mood=calm").Hint, "")
	browser.refuses(http.StatusBadRequest, "use = or != with a name", "table", "type", "Gauge", "q", "Mood<cross")
	browser.refuses(http.StatusBadRequest, "such as 1.5s", "table", "type", "Gauge", "q", "Wait<soon")

	browser.must("edit", "id", "Gauge#2.1", "path", ".Wait", "text", "1.5s")
	equal(t, "after a duration is typed in", browser.slotsOf("Gauge", "q", "Wait=1.5s"), "02")
}

func TestTimesAndLargeNumbersCompareByValue(t *testing.T) {
	noon := time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)
	w, live := gauges(t,
		Gauge{Since: noon.Add(510 * time.Millisecond), Count: math.MaxInt64, Total: 1<<63 + 1, Share: fixed.Max},
		Gauge{Since: noon.Add(500 * time.Millisecond), Count: math.MaxInt64 - 1, Total: 1 << 63, Share: fixed.Max - 1},
		Gauge{Since: noon, Count: math.MinInt64 + 1, Total: 1<<63 - 1, Share: fixed.Min + 1},
		Gauge{Count: math.MinInt64, Total: 1<<53 + 1, Share: fixed.Min})
	for _, browser := range []client{live, opened(t, saved(t, w, "gauges.biota"))} {
		for _, by := range []string{".Since", ".Count", ".Total", ".Share"} {
			equal(t, "sorted by "+by, browser.slotsOf("Gauge", "sort", by), "3210")
		}
		for query, want := range map[string]string{
			"Since>2030-01-31T12:00:00Z": "01", "Since<=2030-01-31T12:00:00.5Z": "123", "Since=2030-01-31T13:00:00.500+01:00": "1",
			"Since>=2030-01-31": "012", "Since<2030": "3", "Since=2030-01-31T12:00": "2",
			"Count<9223372036854775807": "123", "Total>9007199254740992": "0123", "Total=0x8000000000000000": "1", "Total>9.223372036854775808e18": "0",
			"Share>" + (fixed.Max - 1).String(): "0",
		} {
			equal(t, query, browser.slotsOf("Gauge", "q", query), want)
		}
	}
}

func TestSearchForAHandleThatCannotExistSaysWhy(t *testing.T) {
	z := newZoo(t)
	z.add(Beast{Target: z.add(Beast{})})
	for query, message := range map[string]string{
		"Target=Baest#0.1":           `Beast.Target is a handle, and there is no type named "Baest"`,
		"Target!=Baest#0.1":          `no type named "Baest"`,
		"Target=Beast#99999999999.1": "is not a handle",
	} {
		z.refuses(http.StatusBadRequest, message, "table", "type", "Beast", "q", query)
	}
	for query, want := range map[string]string{"Target=Beast#0.1": "1", "Target=beast#00.1": "1", "Target!=Beast#0.1": "0", "Target=Beast#0.2": ""} {
		equal(t, query, z.slotsOf("Beast", "q", query), want)
	}
}

func TestSearchForAMisspeltTypeInAnInterfaceGetsAHint(t *testing.T) {
	z := newZoo(t)
	z.add(Beast{Brain: Wander{}})
	z.add(Beast{Brain: &Chase{}})
	for query, want := range map[string]string{
		"Brain=Wonder": `No Beast has "Wonder" as its Brain. Those searched have Chase, Wander.`,
		"Brain=wander": "", "Brain=*Chase": "", "Brain!=Chase": "", "Brain=nil": "",
	} {
		equal(t, query, ask[tablePage](z.client, "table", "type", "Beast", "q", query).Hint, want)
	}
}
