// Burrow is a digging game on biota: a mole mines its way down to the Sunstone, through
// two million tiles and thousands of creatures.
//
// Start reading in the rules package, which is the whole game but for its looks.
// This one reads the keys and draws. With -server it plays in a world that ./serve runs.
package main

import (
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
	"github.com/biota/biota/play/inspector"
)

const tickRate = rules.TickRate

var game = play.Game[rules.Input]{
	Rules: rules.Game, TickRate: tickRate, Bot: rules.Bot, Persistent: true, Inspector: inspector.Serve[rules.Input],
}

func main() {
	v := &view{network: new(network)}
	ebitengine.Main(ebitengine.Game[rules.Input]{
		Game: v.network.addTo(game), Title: "Burrow", Width: screenWidth, Height: screenHeight,
		Open: v.open, Input: v.input, Update: v.update, Draw: v.draw, Close: v.close,
	})
}
