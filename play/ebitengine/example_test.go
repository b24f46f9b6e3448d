package ebitengine_test

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
	"github.com/biota/biota/sim"
)

// A tug of war, with flags, rewinding, saves, replays and a lobby.
func ExampleMain() {
	type Knot struct {
		X int32 `biota:"lerp"`
	}
	schema := biota.NewSchema()
	biota.RegisterSingleton[Knot](schema, "Knot")
	rules := sim.Game[int8]{Name: "tug", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[int8]) {
		for _, pull := range inputs {
			biota.Singleton[Knot](w).Write(w).X += int32(pull.Value)
		}
	}}

	ebitengine.Main(ebitengine.Game[int8]{
		Game: play.Game[int8]{Rules: rules, MaxPlayers: 4, Online: play.Rollback[int8]{}, Without: play.Mute},
		Input: func(f ebitengine.Frame, player int) int8 {
			return int8(f.Keys.Axis(ebiten.KeyArrowLeft, ebiten.KeyArrowRight))
		},
		Draw: func(screen *ebiten.Image, f ebitengine.Frame) {
			knot := biota.Singleton[Knot](f.World).Read(f.World)
			vector.FillCircle(screen, float32(480+knot.X), 270, 20, color.White, true)
		},
	})
}
