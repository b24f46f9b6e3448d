package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/examples/internal/window"
)

// view holds what is only for show. None of it is saved or rewound.
type view struct {
	host     window.Host[rules.Input]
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

func newView(h window.Host[rules.Input]) window.View[rules.Input] {
	v := &view{host: h, art: newArt(), lighting: newLighting()}
	v.builder.local, _ = h.Session.Driver.(*play.Local[rules.Input])
	if h.Session.World().Tick() == 0 {
		v.banner.show("BURROW", "The Sunstone lies at the bottom of the world. Dig it up.")
	}
	return v
}

// playerIn returns the player at this machine, or nil if a loaded world has none.
func playerIn(w *biota.World) *rules.Player { return rules.PlayerAt(w, 0).Read(w) }

// Update implements [window.View].
func (v *view) Update(f window.Frame) {
	v.clock += f.Seconds
	v.banner.age += f.Seconds
	v.camera.jolt = v.effects.update(f.Seconds)
	v.control()
	if v.builder.active() {
		v.build(f)
	}
}

// Draw implements [window.View].
func (v *view) Draw(screen *ebiten.Image, f window.Frame) {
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

// Close implements [window.View].
func (v *view) Close() {
	v.art.close()
	v.lighting.image.Deallocate()
}
