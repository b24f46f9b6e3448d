package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/sound"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/play/ebitengine"
)

// The screen is the field with a panel on each side.
const (
	fieldWidth  = int(rules.Width / fixed.One)
	fieldHeight = int(rules.Height / fixed.One)
	panelWidth  = 200
	screenWidth = fieldWidth + 2*panelWidth
)

// The dotted line shows this many ticks, with a dot for every few.
const (
	pathTicks  = 78
	pathStride = 3
)

// view holds what is only for show. None of it is saved or rewound.
type view struct {
	speaker *sound.Speaker
	art     *art
	effects effects
	trail   trail
	mouse   mouse
	field   *ebiten.Image

	path     []dot
	checksum uint64
}

// dot is a place where a ball will be.
type dot struct {
	pos   fixed.Vec2
	ahead int // ticks from now
}

func (v *view) open(w *ebitengine.Window[rules.Input]) {
	*v = view{speaker: sound.For(w.Session()), art: newArt(w.Say), field: ebiten.NewImage(fieldWidth, fieldHeight)}
}

func (v *view) tick(f ebitengine.Frame) { v.trail.extend(f.World) }

func (v *view) update(f ebitengine.Frame) {
	v.speaker.Mute(f.Muted)
	v.react(f)
	v.effects.update(f)
	v.trail.fade(f.World.Tick())
	v.checksum = f.World.Checksum()
	v.foresee(f.World)
}

// foresee finds the balls' paths by playing the real rules ahead and taking it back,
// so the line knows of every bounce and every brick that will break.
func (v *view) foresee(w *biota.World) {
	v.path = v.path[:0]
	match := biota.Singleton[rules.Match](w)
	if match.Read(w).Phase != rules.Playing {
		return
	}
	now, lives := w.Tick(), match.Read(w).Lives
	rules.Foresee(w, pathTicks, func() bool {
		if m := match.Read(w); m.Lives < lives || m.Phase != rules.Playing {
			return false
		}
		if w.Tick()%pathStride == 0 { // by the world's tick, so that the dots stand still
			for _, ball := range biota.All[rules.Ball](w).Read() {
				v.path = append(v.path, dot{ball.Pos, int(w.Tick() - now)})
			}
		}
		return true
	})
}

func (v *view) draw(screen *ebiten.Image, f ebitengine.Frame) {
	v.drawField(f.World)
	v.effects.draw(v.field, v.art)
	drawBanner(v.field, f)

	op := ebiten.DrawImageOptions{Blend: ebiten.BlendCopy}
	x, y := v.effects.jolt()
	op.GeoM.Translate(panelWidth+x, y)
	screen.DrawImage(v.field, &op)
	v.drawPanels(screen, f)
}

func (v *view) close() {
	v.art.close()
	v.field.Deallocate()
}
