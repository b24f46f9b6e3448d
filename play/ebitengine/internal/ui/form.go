package ui

// A form is built afresh in each update: a call for a control acts on this frame's input, says
// what the player did, and leaves a function that draws it. So a screen is plain code that reads
// its state from top to bottom, and all that a form remembers is which control has the keyboard.

import (
	"image/color"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// Form is a screen of controls for the mouse, a finger or the keyboard. Tab moves between them.
type Form struct {
	Focus string // the id of the control that has the keyboard

	controls []string // their ids, in order
	painters []func(dst *ebiten.Image)
	x, y     int // the pointer
	clicked  bool
}

// Begin starts a frame's form.
func (f *Form) Begin() {
	if n := len(f.controls); n > 0 && inpututil.IsKeyJustPressed(ebiten.KeyTab) {
		step := 1
		if ebiten.IsKeyPressed(ebiten.KeyShift) {
			step = n - 1
		}
		f.Focus = f.controls[(slices.Index(f.controls, f.Focus)+step+n)%n]
	}
	f.controls, f.painters = f.controls[:0], f.painters[:0]
	f.x, f.y = ebiten.CursorPosition()
	f.clicked = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	for _, finger := range inpututil.AppendJustPressedTouchIDs(nil) {
		f.x, f.y = ebiten.TouchPosition(finger)
		f.clicked = true
	}
}

// Draw draws what the last frame's calls left.
func (f *Form) Draw(dst *ebiten.Image) {
	for _, paint := range f.painters {
		paint(dst)
	}
}

// Panel adds a filled box.
func (f *Form) Panel(b Box, radius float64, c color.Color) {
	f.painters = append(f.painters, func(dst *ebiten.Image) { b.Round(dst, radius, c) })
}

// Text adds a line that is cut to fit a box, and placed in it as the pen is aligned.
func (f *Form) Text(b Box, pen Pen, line string) {
	x, y := b.Middle()
	if pen.Align == Right {
		x = b.X + b.W
	} else if pen.Align != Center {
		x = b.X
	}
	f.painters = append(f.painters, func(dst *ebiten.Image) { pen.Write(dst, pen.Fit(line, b.W), x, y) })
}

// control adds a control's plate, and reports whether it was clicked and whether it has the keyboard.
func (f *Form) control(id string, b Box, fill color.NRGBA) (clicked, focused bool) {
	f.controls = append(f.controls, id)
	pointed := b.holds(f.x, f.y)
	if focused = f.Focus == id; focused {
		f.Panel(b.Inset(-2), 10, Fade(Accent, 0.8))
		f.Panel(b.Inset(-0.6), 9, Shadow)
	}
	if f.Panel(b, 8, fill); pointed {
		f.Panel(b, 8, Fade(White, 0.08))
	}
	return pointed && f.clicked, focused
}

func entered() bool {
	return inpututil.IsKeyJustPressed(ebiten.KeyEnter) || inpututil.IsKeyJustPressed(ebiten.KeyNumpadEnter)
}

// Look is how a button looks.
type Look int

// The looks. A disabled button cannot be pressed.
const (
	Ordinary Look = iota
	Primary
	Disabled
)

// Button adds a button, and reports whether it was pressed. A click leaves the keyboard where it is.
func (f *Form) Button(id string, b Box, label string, look Look) bool {
	pen, fill, pressed := Pen{Font: Bold, Size: min(16, 0.52*b.H), Align: Center}, Fade(Dim, 0.22), false
	if look == Disabled {
		pen.Color = Fade(Dim, 0.6)
		f.Panel(b, 8, Fade(Dim, 0.1))
	} else {
		if look == Primary {
			pen.Color, fill = Shadow, Accent
		}
		clicked, focused := f.control(id, b, fill)
		pressed = clicked || focused && (entered() || inpututil.IsKeyJustPressed(ebiten.KeySpace))
	}
	f.Text(b, pen, label)
	return pressed
}

// Picker adds a named value between two arrows. It returns -1 or 1 if the player asks for the
// one before or after, and otherwise 0.
func (f *Form) Picker(id string, b Box, name, value string, enabled bool) (step int) {
	size := min(15, 0.7*b.H)
	f.Text(b.CutLeft(0.38*b.W, 4), Pen{Size: size, Color: Dim}, name)
	inner := b
	before, after := inner.CutLeft(26, 0), inner.CutRight(26, 0)
	if !enabled {
		f.Panel(b, 8, Fade(Dim, 0.06))
	} else {
		clicked, focused := f.control(id, b, Fade(Dim, 0.16))
		switch {
		case clicked && before.holds(f.x, f.y), focused && inpututil.IsKeyJustPressed(ebiten.KeyArrowLeft):
			step = -1
		case clicked, focused && inpututil.IsKeyJustPressed(ebiten.KeyArrowRight):
			step = 1
		}
		arrows := Pen{Size: size - 3, Color: Accent, Align: Center}
		f.Text(before, arrows, "◄")
		f.Text(after, arrows, "►")
	}
	f.Text(inner, Pen{Font: Bold, Size: size, Align: Center}, value)
	return step
}

// Field adds a line to type up to limit characters in, and reports whether Enter was pressed there.
func (f *Form) Field(id string, b Box, text *string, hint string, limit int) bool {
	clicked, focused := f.control(id, b, Fade(Dim, 0.12))
	if clicked {
		f.Focus = id
	}
	if focused {
		*text = edit(*text, limit)
	}
	pen, shown := Pen{Size: min(15, 0.7*b.H)}, *text
	b.X, b.W = b.X+10, b.W-20
	for pen.Width(shown) > b.W { // the end is what is being typed
		_, size := utf8.DecodeRuneInString(shown)
		shown = shown[size:]
	}
	if focused && time.Now().UnixMilli()%1000 < 600 {
		f.Panel(Box{b.X + pen.Width(shown) - 1, b.Y + 0.22*b.H, 2, 0.56 * b.H}, 0, Accent)
	}
	if shown == "" {
		pen.Color, shown, b.X = Fade(Dim, 0.6), hint, b.X+3
	}
	f.Text(b, pen, shown)
	return focused && entered()
}

// edit applies this frame's typing to text.
func edit(text string, limit int) string {
	runes := ebiten.AppendInputChars([]rune(text))
	const repeatAfter, repeatEvery = 25, 2 // frames
	held := inpututil.KeyPressDuration(ebiten.KeyBackspace)
	if len(runes) > 0 && (inpututil.IsKeyJustPressed(ebiten.KeyBackspace) || held > repeatAfter && held%repeatEvery == 0) {
		runes = runes[:len(runes)-1]
	}
	return string(runes[:min(len(runes), limit)])
}
