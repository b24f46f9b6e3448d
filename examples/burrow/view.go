package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/sound"
	"github.com/biota/biota/play/ebitengine"
)

// view holds what is only for show. None of it is saved or rewound.
type view struct {
	window   *ebitengine.Window[rules.Input]
	speaker  *sound.Speaker
	art      *art
	camera   camera
	lighting *lighting
	effects  effects
	builder  builder
	banner   banner

	slot     int       // in the hotbar
	aim      rules.Aim // of the last input
	hideHelp bool
	clock    float64 // in seconds, for animation
}

func (v *view) open(w *ebitengine.Window[rules.Input]) {
	*v = view{window: w, speaker: sound.For(w.Session()), art: newArt(), lighting: newLighting()}
	v.builder.local = w.Session().Local()
	if w.Session().World().Tick() == 0 {
		v.banner.show("BURROW", "The Sunstone lies at the bottom of the world. Dig it up.")
	}
}

// playerIn returns the player at this machine, or nil if a loaded world has none.
func playerIn(w *biota.World) *rules.Player { return rules.PlayerAt(w, 0).Read(w) }

func (v *view) update(f ebitengine.Frame) {
	v.speaker.Mute(f.Muted)
	v.react(f)
	v.clock += f.Seconds
	v.banner.age += f.Seconds
	v.camera.jolt = v.effects.update(f.Seconds)
	v.control()
	if v.builder.active() {
		v.build(f)
	}
}

func (v *view) draw(screen *ebiten.Image, f ebitengine.Frame) {
	p := playerIn(f.World)
	if p == nil {
		return
	}
	if !v.builder.active() {
		v.camera.follow(pointOf(p.Pos).add(0, 1), f.Seconds)
	}
	s := scene{view: v, screen: screen, w: f.World, land: rules.LandOf(f.World), terrain: rules.TerrainOf(f.World), player: p}
	s.draw()
	if v.builder.active() {
		s.drawBuilder()
	} else {
		s.drawHUD()
	}
}

func (v *view) close() {
	v.art.close()
	v.lighting.image.Deallocate()
}
