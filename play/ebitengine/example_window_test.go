package ebitengine_test

import (
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
	"github.com/biota/biota/sim"
)

// titled is an ebiten.Game with a title screen of its own, and then a window.
type titled struct {
	*ebitengine.Window[bool]
	started bool
}

func (t *titled) Update() error {
	if t.started = t.started || ebiten.IsKeyPressed(ebiten.KeyEnter); !t.started {
		return nil
	}
	return t.Window.Update()
}

func (t *titled) Draw(screen *ebiten.Image) {
	if t.Window.Draw(screen); !t.started {
		ebitenutil.DebugPrint(screen, "Press Enter")
	}
}

func ExampleNew() {
	rules := sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}
	game := ebitengine.Game[bool]{
		Game:  play.Game[bool]{Rules: rules},
		Input: func(f ebitengine.Frame, _ int) bool { return f.Keys.MouseDown(ebiten.MouseButtonLeft) },
		Draw:  func(screen *ebiten.Image, f ebitengine.Frame) { screen.Fill(color.Gray{Y: uint8(f.World.Tick())}) },
	}

	window, err := ebitengine.New(game, play.Options{Seed: new(uint64(7))})
	if err != nil {
		log.Fatal(err)
	}
	if err := window.Close(ebiten.RunGame(&titled{Window: window})); err != nil {
		log.Fatal(err)
	}
}
