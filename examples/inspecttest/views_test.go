//go:build !js

package inspecttest

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/play"
	"github.com/biota/biota/ptr"
	"github.com/biota/biota/save"
)

func viewsOfAGame(t *testing.T, tab context.Context) {
	defer ptr.SetTracking(ptr.SetTracking(true))
	atlas := ptr.New(new(bytes.Buffer), nil)
	defer atlas.Release()
	copied := atlas.Clone()
	defer copied.Release()

	g := start(t, 900, "-players", "3")
	p := open(t, tab, g.url)
	p.shows(".types", "Bullet")
	p.until(element(".chart .line"))
	p.shoot("overview")

	p.pause()
	g.do(func(w *biota.World) {
		for biota.All[rules.Critter](w).Len() <= 50 { // enough for a second page
			biota.Create(w, rules.Critter{})
		}
	})
	p.click("[data-type=Critter]")
	p.shows(".pager", "1–50 of")
	p.press("]")
	p.shows(".pager", "51–")
	p.click(`th a[href*="Pos"]`)
	p.until(element(`th[aria-sort="ascending"]`))
	p.shows(".pager", "1–50 of")
	p.press("jjj")
	p.until(element("tr.chosen:nth-child(3)") + " && " + element(field(".Controller")))
	p.shoot("table")
	p.do(chromedp.EmulateViewport(800, 600))
	p.shoot("narrow")
	p.do(chromedp.EmulateViewport(1440, 860))
	download(p, g)

	p.press("2")
	p.shows(".changes", "Pos.X")
	p.press(kb.Escape)
	p.until(element("#object") + ".hidden")
	p.shoot("changes")

	g.do(plantBoss)
	p.search("Boss", "Guards>2 Name=queen")
	p.shows("tbody", "Queen")
	p.press("j3")
	p.shows(".node.focus", "Queen")
	p.until(`document.querySelectorAll(".edge.strong").length === 9`)
	p.shoot("graph")
	p.click(`.node[data-row^="Bullet"]`)
	p.shows("#why", "A chain of owners")
	p.shows("#why", "QueenGuards[0]")
	p.shows("#owners", "Bullets[0]")
	p.shoot("why")

	p.press(kb.Escape + "5")
	p.shows(".pointer", "*bytes.Buffer")
	p.shows(".pointer", "2 owners")
	p.shows(".pointer .stack", "views_test.go")
	p.shoot("pointers")

	p.press("?")
	p.until(element("#help[open]"))
	p.shoot("help")
	p.press(kb.Escape)

	const background = "getComputedStyle(document.body).backgroundColor"
	before := eval[string](p, background)
	p.press("t")
	if after := eval[string](p, background); after == before {
		t.Errorf("the other theme has the same background, %s", after)
	}
}

// download clicks Save in a paused game, and checks the file that the browser writes.
func download(p page, g *game) {
	dir := p.t.TempDir()
	allow := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}
	if _, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, allow); err != nil {
		p.t.Fatal(err)
	}
	p.click("#download")
	g.eventually(p.t, "its save is downloaded", func(w *biota.World) bool {
		loaded := w.Clone()
		loaded.Reset()
		_, err := save.ReadFile(filepath.Join(dir, fmt.Sprintf("tick-%d.biota", w.Tick())), loaded)
		return err == nil && loaded.Checksum() == w.Checksum()
	})
}

// plantBoss adds one with three guards of two bullets each, whatever the wave.
func plantBoss(w *biota.World) {
	var boss rules.Boss
	boss.Name = "Queen"
	boss.Target, _ = biota.As[rules.Thing](w, match(w).Seats[0].Ship.ID())
	for range 3 {
		guard := rules.Armed{Bullets: []biota.Own[rules.Bullet]{biota.CreateOwned(w, rules.Bullet{}), biota.CreateOwned(w, rules.Bullet{})}}
		guard.Name = "Guard"
		boss.Guards = append(boss.Guards, biota.CreateOwned(w, guard))
	}
	biota.Create(w, boss)
}

func viewsOfAMatch(t *testing.T, tab context.Context) {
	var addrs [2]string
	for i := range addrs {
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		addrs[i] = conn.LocalAddr().String()
		conn.Close()
	}
	join := func(player, listen, peer string) *game {
		return start(t, 0, "-players", "2", "-player", player, "-listen", listen, "-peers", peer, "-key", "a test", "-latency", "50ms")
	}
	g := join("0", addrs[0], addrs[1])
	join("1", addrs[1], addrs[0])

	p := open(t, tab, g.url+"#object="+url.QueryEscape("Match#0.1"))
	p.shows(".locked", "Read-only: this is a network match")
	p.until(element(`[data-plot="Round trip"] b`) + "?.textContent >= 100")
	p.until(`/peak [1-9]/.test(` + element(`[data-plot="Rollback depth"]`) + ".textContent)")
	p.until(element(field(".Crowd")) + " && !" + element(".editable") + " && !" + element("#pause"))
	p.shoot("match")
}

func viewsOfFiles(t *testing.T, tab context.Context) {
	dir := t.TempDir()
	ours, theirs, recording := filepath.Join(dir, "ours.biota"), filepath.Join(dir, "theirs.json"), filepath.Join(dir, "match.replay")
	if code := play.Main(critters(), []string{"-ticks", "700", "-save", ours, "-record", recording}, t.Output(), t.Output()); code != 0 {
		t.Fatalf("the game exited with %d", code)
	}
	w, err := critters().Rules.NewWorld(1)
	if err == nil {
		_, err = save.ReadFile(ours, w)
	}
	if err != nil {
		t.Fatal(err)
	}
	ship := match(w).Seats[0].Ship.Write(w)
	ship.Shield, ship.Pos.X = 77, ship.Pos.X+1
	biota.Create(w, Knot{Name: "stray"})
	if err := save.WriteFile(theirs, w); err != nil {
		t.Fatal(err)
	}

	p := open(t, tab, serve(t, ours, theirs))
	p.shows(".change.head", "ours.biotatheirs.json")
	p.shows(`.change[data-row^="Knot"]`, "only in theirs.json")
	p.click(`.change[data-row^="Armed"] .handle`)
	p.shows(field(".Shield")+".changed", "77")
	p.shoot("two-saves")
	p.click("#timeline .tabs a")
	p.shows(field(".Shield")+" .was", "theirs.json has 77")

	goats, farm := filepath.Join(dir, "goats.biota"), newFarmWorld(t)
	plantLand(farm)
	if err := save.WriteFile(goats, farm); err != nil {
		t.Fatal(err)
	}
	p = open(t, tab, serve(t, goats, ours)+"#kind=destroyed")
	p.click(`.change[data-row="Goat#1.1"] .handle`)
	p.shows("#fields", "It is only in goats.biota")
	p.shows(field(".Name"), "Billy")
	p.click(`.change[data-row="Land#0.1"] .handle`)
	p.jump(".Plots.Cells", "700,900")
	p.shows(field("[700,900].Crop"), `"kale"`)
	p.shoot("saved-cell")

	p = open(t, tab, serve(t, recording)+"#view=table&type=Critter")
	p.shows("#state", "Replay")
	p.shows("thead", "Pos")
	p.until(element("td.changed"))
	p.shoot("replay")
	p.clickAt("#scrubber", 0.01)
	p.showsTick(0)
}

func serve(t *testing.T, paths ...string) string {
	t.Helper()
	in, err := inspect.Open(paths)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close() })
	url, err := in.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return url
}
