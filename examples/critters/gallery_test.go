package main

import (
	"math"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/sim"
)

func TestEveryKeyInTheWorldHasADrawing(t *testing.T) {
	game := rules.Game(8)
	w, err := game.NewWorld(1)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[rules.Art]bool{}
	for w.Tick() < 9000 {
		game.Advance(w, []sim.Input[rules.Input]{{Value: rules.Bot(w, 0), Present: true}})
		for _, thing := range biota.AllAs[rules.Thing](w).Read() {
			seen[thing.Shape().Sprite.Pose(thing.Shape()).Art] = true
		}
	}
	for art := range seen {
		if _, ok := drawings[art]; !ok {
			t.Errorf("there is no drawing of %q", art)
		}
	}
	if !seen["queen"] {
		t.Errorf("the bot never met the boss, only %v", seen)
	}
}

func TestDrawingsFadeOutBeforeTheirEdges(t *testing.T) {
	for art, d := range drawings {
		brightest := 0.0
		for frame := range rules.Frames {
			for along := -d.reach; along <= d.reach; along++ {
				for _, p := range []point{{along, d.reach}, {along, -d.reach}, {d.reach, along}, {-d.reach, along}} {
					c := d.at(p, 2*math.Pi*float64(frame)/rules.Frames)
					brightest = max(brightest, c.R, c.G, c.B, c.A)
				}
			}
		}
		if !(brightest < 0.03) {
			t.Errorf("%s is cut off at a brightness of %.2f: raise its reach", art, brightest)
		}
	}
}

func TestGalleryFreesOnlyWhatIsNoLongerDrawn(t *testing.T) {
	g := newGallery()
	defer g.close()
	ship := g.get(pictureKey{art: "ship"})
	g.get(pictureKey{art: "no such art"})
	for range 2 {
		g.update(keepSeconds + 1)
		if g.get(pictureKey{art: "ship"}) != ship {
			t.Fatal("a picture in use was made again")
		}
	}
	if n := g.cache.Len(); n != 1 {
		t.Errorf("%d pictures are kept, want 1", n)
	}
}
