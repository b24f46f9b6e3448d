package browser

import (
	"runtime"
	"time"
)

// InPage reports whether the program shares its thread with JavaScript.
const InPage = runtime.GOOS == "js"

// timeSlice is how long work may hold the thread: half a frame at 60 Hz.
const timeSlice = 8 * time.Millisecond

// Pacer cuts long work into slices, between which the page draws and handles events.
// A goroutine is not enough for that, since Go returns to the browser only when all
// of them wait. The zero Pacer is ready for use.
type Pacer struct {
	start time.Time // of this slice
	steps uint
}

// Yield gives the page a turn if this slice is used up. The page's callbacks may then
// run, so the caller must not be reading anything that they can change, such as a world.
func (p *Pacer) Yield() {
	switch {
	case !InPage:
	case p.start.IsZero():
		p.start = time.Now()
	case time.Since(p.start) >= timeSlice:
		yield()
		p.start = time.Now()
	}
}

// Step is [Pacer.Yield] for steps so short that reading the clock at each would slow them.
func (p *Pacer) Step() {
	if InPage {
		if p.steps++; p.steps%256 == 0 {
			p.Yield()
		}
	}
}
