//go:build !js

package inspecttest

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/browsertest"
	"github.com/biota/biota/examples/critters/rules"
)

// TestInABrowser starts Chromium once, since that costs more than any one test.
func TestInABrowser(t *testing.T) {
	tab := browsertest.Start(t, 5*time.Minute)
	for _, test := range []struct {
		name string
		run  func(*testing.T, context.Context)
	}{
		{"TargetLinkLeadsToItsObject", targetLinkLeadsToItsObject},
		{"PlantedCycleIsFound", plantedCycleIsFound},
		{"ScrubbingShowsThePastAndOnlyRewindGoesThere", scrubbingShowsThePast},
		{"RewoundTicksCanBeRedoneUntilAnEdit", rewoundTicksCanBeRedone},
		{"GameTakesAnEditAndNotABadOne", gameTakesAnEdit},
		{"MarkupInANameStaysText", markupInANameStaysText},
		{"PageWithNoTokenIsRefused", pageWithNoTokenIsRefused},
		{"ViewsOfAGame", viewsOfAGame},
		{"ViewsOfAMatchAreReadOnlyAndPlotTheNetwork", viewsOfAMatch},
		{"ViewsOfFiles", viewsOfFiles},
		{"OnTheFarm", onTheFarm},
		{"AServersWorldAsASeatSeesIt", aServersWorldAsASeatSeesIt},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, tab) })
	}
}

func targetLinkLeadsToItsObject(t *testing.T, tab context.Context) {
	g := start(t, 300)
	p := open(t, tab, g.url)
	p.shows("#state", "Running")
	p.pause()
	var hunter string
	var target biota.Any[rules.Thing]
	g.do(func(w *biota.World) {
		for ref, c := range biota.All[rules.Critter](w).Read() {
			if prey, ok := biota.Cast[rules.Critter](w, c.Target.ID()); ok && prey.Alive(w) {
				hunter, target = "Critter"+slot(ref.ID()), c.Target
			}
		}
	})
	if hunter == "" {
		t.Fatal("no critter is after another")
	}
	targetName := "Critter" + slot(target.ID())

	p.search("Critter", "Target="+targetName)
	p.until(`document.querySelectorAll("tbody tr").length < 20`)
	p.click(fmt.Sprintf("tr[data-row=%q] th", hunter))
	p.shows("#chosen", hunter)
	p.click(field(".Target") + " a.handle")
	p.shows("#chosen", targetName)
	p.shows("#referrers", hunter)
	p.shows("#why", "The world owns it")

	// The address alone brings another visit to the same place.
	link := eval[string](p, "location.href")
	p = open(t, tab, link)
	p.shows("#chosen", targetName)

	p.click(fmt.Sprintf("#referrers a[data-id=%q]", hunter))
	g.do(target.Destroy)
	p.shows(field(".Target")+" a.handle.dead", targetName)
}

// slot returns the #slot.generation of an ID.
func slot(id biota.ID) string { return id.String()[strings.Index(id.String(), "#"):] }

func plantedCycleIsFound(t *testing.T, tab context.Context) {
	g := start(t, 0)
	p := open(t, tab, g.url)
	p.click("[data-view=cycles]")
	p.shows("#view", "No ownership cycles")
	g.do(tieKnots)
	p.shows(".cycle.leaked", "3 objects own each other")
	if got, want := p.text(".cycle .chain"), "Knot#0.1rockNextKnot#1.1paperNextKnot#2.1scissorsNextKnot#0.1rock"; got != want {
		t.Errorf("the ring reads %q, want %q", got, want)
	}
	p.shoot("cycles")
	p.click(".cycle a.plain")
	p.until(`document.querySelectorAll(".node").length === 5`)
	p.until(`document.querySelectorAll(".node.ring").length === 3 && document.querySelectorAll(".edge.ring").length === 3`)
	p.shows("#why", "this is a leak")
	p.shoot("graph-cycle")

	g.do(func(w *biota.World) { w.Collect() })
	p.press("4")
	p.shows("#view", "No ownership cycles")
}

func scrubbingShowsThePast(t *testing.T, tab context.Context) {
	g := start(t, 100)
	g.hold()
	p := open(t, tab, g.url+"#view=table&type=Armed&object="+url.QueryEscape("Armed#0.1"))
	now, sum := g.tick(), between(g, (*biota.World).Checksum)
	p.showsTick(now)
	// The player's ship is as old as the game.
	age := func(ticks uint64) {
		t.Helper()
		p.until(fmt.Sprintf(`%s?.textContent === "%d"`, element(field(".Age")+".changed .content"), ticks))
		p.shows(field(".Age")+" .was", fmt.Sprint("was ", ticks-1))
	}
	age(now)

	p.clickAt("#scrubber", 0.3)
	p.shows("#state", "In the past")
	past, err := strconv.ParseUint(p.text("#tick"), 10, 64)
	if err != nil || past < now/5 || past > now/2 {
		t.Fatalf("three tenths of the way to tick %d is tick %d (%v)", now, past, err)
	}
	age(past)
	p.until(element("td.changed") + " && !" + element(field(".MaxHealth")+".changed") + " && !" + element(".editable"))
	p.press(",")
	age(past - 1)
	if tick := g.tick(); tick != now || between(g, (*biota.World).Checksum) != sum {
		t.Fatalf("scrubbing changed the game, which is at tick %d and was at %d", tick, now)
	}

	p.click("#present")
	p.shows("#state", "Paused")
	p.click("#forward")
	age(now + 1)
	p.showsTick(now + 1) // the keys count from the timeline, which has a request of its own
	p.press("<")
	p.showsTick(now - 9)
	p.click("#rewind")
	p.shows("#state", "Paused")
	if tick := g.tick(); tick != now-9 {
		t.Fatalf("the rewind went to tick %d, want %d", tick, now-9)
	}
	p.click("#pause")
	g.eventually(t, "it plays on", func(w *biota.World) bool { return w.Tick() > now })
	p.shows("#state", "Running")
	p.press(",")
	g.eventually(t, "scrubbing pauses it", func(*biota.World) bool { return g.local().Paused })
}

func rewoundTicksCanBeRedone(t *testing.T, tab context.Context) {
	g := start(t, 100)
	g.hold()
	p := open(t, tab, g.url+"#view=table&type=Match&object="+url.QueryEscape("Match#0.1"))
	end, sum := g.tick(), between(g, (*biota.World).Checksum)
	behind := func(ticks uint64) {
		t.Helper()
		p.shows(".clock", fmt.Sprint(ticks, " ticks ahead"))
		if tick := g.tick(); tick != end-ticks {
			t.Fatalf("the game is at tick %d, want %d", tick, end-ticks)
		}
	}
	p.showsTick(end)
	p.press("<<<<")
	p.showsTick(end - 40)
	p.press("r")
	behind(40)
	p.press("f")
	behind(39)
	p.click("#redo-one")
	behind(38)

	p.clickAt("#scrubber", 1-15/float64(end))
	p.shows("#redo", "Redo to here")
	chosen := eval[uint64](p, element("#scrubber")+".valueAsNumber")
	for _, width := range []int64{375, 640, 1440} {
		p.do(chromedp.EmulateViewport(width, 860))
		p.until(element("#present") + ".getBoundingClientRect().right <= innerWidth")
		p.shoot(fmt.Sprint("redo-", width))
	}
	if tick := g.tick(); tick != end-38 {
		t.Fatalf("choosing tick %d took the game to tick %d", chosen, tick)
	}
	p.click("#redo")
	behind(end - chosen)
	p.press("F")
	p.shows(".clock", "ticks kept")
	if got := between(g, (*biota.World).Checksum); got != sum {
		t.Fatalf("the redo ended at checksum %x, want %x", got, sum)
	}

	p.press("<")
	p.showsTick(end - 10)
	p.click("#rewind")
	behind(10)
	p.edit(".Crowd", "300")
	p.until(element("#redo:disabled"))
	p.press("f")
	p.shows("#toast", "o ticks to redo")
}

func gameTakesAnEdit(t *testing.T, tab context.Context) {
	recording := filepath.Join(t.TempDir(), "edited.replay")
	g := start(t, 0, "-record", recording)
	p := open(t, tab, g.url)
	p.click("[data-type=Match]")
	p.shows("#chosen", "Match#0.1")

	p.edit(".Crowd", "lots")
	p.shows("#fields .fault", `Match.Crowd was not changed: "lots" is not a whole number`)
	if crowd := between(g, func(w *biota.World) int32 { return match(w).Crowd }); crowd != rules.DefaultCrowd {
		t.Fatalf("a bad edit made the crowd %d", crowd)
	}
	p.shoot("edit")
	p.press(kb.Escape)

	p.edit(".Crowd", "300")
	p.shows(field(".Crowd"), "300")
	g.eventually(t, "it stocks the larger crowd", func(w *biota.World) bool {
		return match(w).Crowd == 300 && biota.All[rules.Critter](w).Len() > 90
	})

	g.stop()
	p.shows("#state", "Not connected")
	if got, want := replayed(t, recording), g.session.World().Checksum(); got != want {
		t.Errorf("the recording ends at checksum %x, and the edited game at %x", got, want)
	}
}

func markupInANameStaysText(t *testing.T, tab context.Context) {
	const name = "<img src=x onerror=alert(1)>"
	g := start(t, 10)
	g.hold()
	p := open(t, tab, g.url)
	g.do(func(w *biota.World) { match(w).Seats[0].Ship.Write(w).Name = name })
	p.search("Armed", "onerror")
	p.shows("tbody", name)
	p.click("tbody th")
	for _, place := range []string{"#fields .heading", field(".Name")} {
		p.shows(place, name)
	}
	for key, place := range map[string]string{"2": ".changes", "3": ".node.focus"} {
		p.press(key)
		p.shows(place, name)
		if n := eval[int](p, `document.querySelectorAll("img:not(.brand img)").length`); n != 0 {
			t.Errorf("beside %s the name made %d images", place, n)
		}
	}
}

func pageWithNoTokenIsRefused(t *testing.T, tab context.Context) {
	u, err := url.Parse(start(t, 0).url)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/", "/api/status", "/main.js", "/" + strings.Repeat("A", 26) + "/"} {
		response, err := chromedp.Run(tab, chromedp.NavigateResponse("http://"+u.Host+path))
		if err != nil || response.Status != 403 {
			t.Fatalf("%s gave %+v, %v", path, response, err)
		}
		page{t, tab}.shows("body", "the token is missing or wrong")
	}
}
