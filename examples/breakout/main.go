// Breakout is the classic game on biota. Hold Backspace to rewind it.
//
// Start reading in the rules package, which is the whole game but for its looks.
// This one reads the keys and draws. The loop, the flags, rewinding, saves and
// replays come from a shell that fits any game.
package main

import (
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/examples/internal/window"
)

func main() {
	window.Main(window.Game[rules.Input]{
		Game:    play.Game[rules.Input]{Rules: rules.Game, Bot: rules.Bot},
		Title:   "Breakout",
		Width:   screenWidth,
		Height:  fieldHeight,
		NewView: newView,
	})
}
