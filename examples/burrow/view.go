package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/sound"
	"github.com/biota/biota/play/ebitengine"
)

// view holds what is only for show. None of it is saved or rewound.
type view struct {
	window   *ebitengine.Window[rules.Input]
	network  *network
	speaker  *sound.Speaker
	art      *art
	camera   camera
	lighting *lighting
	effects  effects
	builder  builder
	banner   banner

	seat     int       // the last that this player had
	slot     int       // in the hotbar
	aim      rules.Aim // of the last input
	hideHelp bool
	clock    float64 // in seconds, for animation
}

func (v *view) open(w *ebitengine.Window[rules.Input]) {
	*v = view{window: w, network: v.network, speaker: sound.For(w.Session()), art: newArt(), lighting: newLighting()}
	v.builder.local = w.Session().Local()
	if w.Session().World().Tick() == 0 || v.network.isOnline() {
		v.banner.show("BURROW", "The Sunstone lies at the bottom of the world. Dig it up.")
	}
}

// playerIn returns the player at this machine, or nil if a loaded world has none.
func (v *view) playerIn(f ebitengine.Frame) *rules.Player {
	if len(f.Status.Local) > 0 {
		v.seat = f.Status.Local[0]
	}
	return rules.PlayerAt(f.World, v.seat).Read(f.World)
}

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
	p := v.playerIn(f)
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
