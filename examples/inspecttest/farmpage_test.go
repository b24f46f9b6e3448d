//go:build !js

package inspecttest

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// onTheFarm shares one game and one page among its cases. Each leaves the page in the present.
func onTheFarm(t *testing.T, tab context.Context) {
	f := startFarm(t)
	open(t, tab, f.url)
	for _, test := range []struct {
		name string
		run  func(page, *farm)
	}{
		{"SearchFindsWhatIsShownOrSaysWhatIsWrong", searchFindsWhatIsShown},
		{"SortIsByValue", sortIsByValue},
		{"KeysWalkTheGraph", keysWalkTheGraph},
		{"StoppedGameShowsNoStaleFields", stoppedGameShowsNoStaleFields},
		{"TimelineKeysNameOneTick", timelineKeysNameOneTick},
		{"CellIsFoundEditedAndRewound", cellIsFoundEditedAndRewound},
		{"EveryViewFitsAPhone", everyViewFitsAPhone},
		{"HomeWorksInAGameThatCannotBePaused", homeWorksWithoutControls},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(page{t, tab}, f) })
	}
}

// goTo changes the address's fragment, as a link does.
func (p page) goTo(pairs ...string) {
	p.t.Helper()
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	eval[string](p, fmt.Sprintf("location.hash = %q", values.Encode()))
}

// paste puts a whole query in the search box, and waits for its answer.
func (p page) paste(query string) {
	p.t.Helper()
	p.until(element("#search"))
	eval[bool](p, fmt.Sprintf(`%[1]s.value = %q, %[1]s.dispatchEvent(new Event("input", {bubbles: true}))`, element("#search"), query))
	p.until(fmt.Sprintf("%s?.dataset.query === %q", element("#view .body"), query))
}

// lists waits until the table's rows are those of some slots, as in "013".
func (p page) lists(slots string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`[...document.querySelectorAll("tbody tr")].map((tr) => /#(\d+)/.exec(tr.dataset.row)[1]).join("") === %q`, slots))
}

func searchFindsWhatIsShown(p page, _ *farm) {
	p.search("Goat", "Health < 10")
	p.lists("1")
	p.shows("tbody", "hungry")
	for query, slots := range map[string]string{
		"Mood=hungry": "1", "asleep": "2", "1.5s": "2", "Errand.Wait > 1s": "2", "Pos.Y=0.1": "3", "Fed>2030-01-31T12:00:00Z": "01",
	} {
		p.paste(query)
		p.lists(slots)
	}
	p.paste("Clover")
	p.shows("tbody", "{asleep, 1.5s}")
	for query, message := range map[string]string{
		"Health<abc": `"abc" is not one`, "Health!=abc": "Goat.Health is a number", "Pos.Z>1": "Goat.Pos has no field Z", "Mood=hungy": "have calm, hungry",
	} {
		p.paste(query)
		p.shows("#view .body", message)
	}
	p.shoot("search-hint")
}

func sortIsByValue(p page, _ *farm) {
	for _, column := range []string{"Fed", "Tag"} {
		p.goTo("view", "table", "type", "Goat")
		p.lists("0123")
		p.click(fmt.Sprintf(`th a[href*=%q]`, column))
		p.lists("3210")
	}
	p.shoot("goats")
}

func keysWalkTheGraph(p page, _ *farm) {
	p.goTo("view", "graph", "object", "Goat#0.1")
	p.shows(".node.focus", "Nanny")
	for _, step := range [][2]string{{"j", "Billy"}, {"j", "Clover"}, {"j", "Dot"}, {"k", "Clover"}} {
		p.press(step[0])
		p.shows(".node.focus", step[1])
		p.shows("#fields .title", step[1])
	}
	p.click(".node.focus") // which draws the graph round it
	p.until(element(`.node[data-row="Goat#0.1"]`) + " && !" + element(`.node[data-row="Goat#1.1"]`))
}

func stoppedGameShowsNoStaleFields(p page, f *farm) {
	p.goTo("view", "table", "type", "Goat", "object", "Goat#0.1")
	p.shows(field(".Name"), "Nanny")
	p.lists("0123")
	f.do(func() {
		p.click(`tr[data-row="Goat#1.1"] th`)
		p.shows("#state", "Not answering")
		p.shows("#chosen", "Goat#1.1")
		p.shows("#fields", "The game is not answering")
		if text := p.text("#object"); strings.Contains(text, "Nanny") || strings.Contains(text, "Health") {
			p.t.Errorf("the panel still says %q", text)
		}
		p.until(element(`tr.chosen[data-row="Goat#1.1"]`))
		p.shoot("not-answering")
	})
	p.shows("#state", "Running")
	p.shows(field(".Name"), "Billy")
}

// showsOldest waits until the slider is at its start.
func (p page) showsOldest() {
	p.t.Helper()
	p.shows("#state", "In the past")
	p.until(fmt.Sprintf("%[1]s.value === %[1]s.min && !%s", element("#scrubber"), element("#toast.failed")))
}

func timelineKeysNameOneTick(p page, f *farm) {
	p.shows("#state", "Running")
	eval[bool](p, element("#scrubber")+".focus(), true")
	p.pressKey(kb.Home)
	p.showsOldest()
	oldest := (f.tick()-1)/10*10 - 40
	p.showsTick(oldest)
	p.pressKey(kb.ArrowRight)
	p.showsTick(oldest + 10)
	p.press(".")
	p.showsTick(oldest + 20)

	p.goTo("at", strconv.FormatUint(oldest+17, 10))
	p.showsTick(oldest + 10)
	p.shows(".clock", fmt.Sprint(f.tick()-oldest-10, " ticks ago"))
	p.press("r")
	p.until(fmt.Sprintf(`%s.textContent.replaceAll(",", "") === "The game is back at tick %d"`, element("#toast"), oldest+10))
	p.shows("#state", "Paused")
	p.press(">")
	p.showsTick(oldest + 20)
	if tick := f.tick(); tick != oldest+20 {
		p.t.Errorf("ten ticks after a rewind to %d, the game is at %d", oldest+10, tick)
	}
}

// jump unfolds a list or a map of the chosen object, and goes to one of its parts.
func (p page) jump(path, to string) {
	p.t.Helper()
	p.click(field(path) + " button.label")
	p.click(fmt.Sprintf("[data-pages=%q] .jump", path))
	p.press(to + kb.Enter)
}

// The game is paused, so that each edit falls in a known tick.
func cellIsFoundEditedAndRewound(p page, f *farm) {
	const crop = ".Plots.Cells[700,900].Crop"
	f.do(func() { f.paused = true })
	p.shows("#state", "Paused")
	p.press(">")
	p.click("#sidebar [data-type=Land]")
	p.shows("tbody", "wheat1024 × 1024 cells")
	p.paste("kale Plots[700,900].Water=3")
	p.lists("0")

	p.jump(".Harvests", "day 321")
	p.shows(".field.sought", `["day 321"]103041`)
	p.click(`.tree [aria-label="Later items"]`)
	p.shows(`[data-pages=".Harvests"]`, "372–421 of 500")
	p.click(field(".Harvests") + " button.label")
	p.until("!" + element(".jump"))
	p.jump(".Plots.Cells", "700,900")
	p.shows(".field.sought", "[700,900]")
	p.shows(`[data-pages=".Plots.Cells"]`, "922,301–922,350 of 1,048,576")

	p.edit(crop, "weat")
	p.shows("#fields .fault", "give one of nil, kale, wheat")
	p.shoot("cell")
	p.press(kb.Escape)
	p.edit(crop, "wheat")
	p.shows(field(crop)+" .was", "was kale")
	p.press("2")
	p.shows(`.change[data-row^="Land"]`, "Plots.Cells[700,900].Cropkalewheat")
	p.shoot("cell-changes")
	p.do(chromedp.EmulateViewport(375, 700))
	p.shoot("phone-cell")
	p.do(chromedp.EmulateViewport(1440, 860))

	p.press(",")
	p.shows("#state", "In the past")
	p.press("r")
	p.shows("#state", "Paused")
	p.shows(field(crop)+" .editable", "kale")
	p.press(">")
	f.do(func() {
		if plot := land(f.w).Plots.Get(700, 900); plot != (Plot{kale, 3}) {
			p.t.Errorf("after the rewind the plot is %v", plot)
		}
	})
}

func everyViewFitsAPhone(p page, _ *farm) {
	p.do(chromedp.EmulateViewport(375, 700))
	defer p.do(chromedp.EmulateViewport(1440, 860))
	const controls = `[...document.querySelectorAll("#header :is(a, button), #timeline :is(button, input), .heading :is(a, button, input), .change .value")]`
	for _, view := range [][]string{
		{".change .now", "view", "changes"}, {".types", "view", "overview"}, {"tbody", "view", "table", "type", "Goat"},
		{".node", "view", "graph", "object", "Goat#0.1"},
	} {
		p.goTo(view[1:]...)
		p.until(element(view[0]))
		p.until(controls + `.map((el) => el.getBoundingClientRect()).every((box) => box.left >= 0 && box.right <= innerWidth && box.height < 50)`)
		p.shoot("phone-" + view[2])
	}
}

func homeWorksWithoutControls(p page, f *farm) {
	f.do(func() { f.paused = false })
	p.do(chromedp.Navigate(f.uncontrolledURL))
	p.until(element("#scrubber"))
	p.pressKey(kb.Home)
	p.showsOldest()
	// The tick on show keeps leaving the history, and the page stays at the oldest.
	p.until(fmt.Sprintf("Number(%s.min) > %d", element("#scrubber"), f.tick()))
	p.showsOldest()
	p.pressKey(kb.End)
	p.shows("#state", "Running")
}
