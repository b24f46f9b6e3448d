// Burrow is a digging game on biota: a mole mines its way down to the Sunstone, through
// two million tiles and thousands of creatures.
//
// Start reading in the rules package, which is the whole game but for its looks.
// This one reads the keys and draws.
package main

import (
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/examples/internal/window"
)

var game = play.Game[rules.Input]{Rules: rules.Game, Bot: rules.Bot, Persistent: true}

func main() {
	window.Main(window.Game[rules.Input]{
		Game:    game,
		Title:   "Burrow",
		Width:   screenWidth,
		Height:  screenHeight,
		NewView: newView,
	})
}
