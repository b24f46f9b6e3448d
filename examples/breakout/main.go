// Breakout is the classic game on biota. Hold Backspace to rewind it.
//
// Start reading in the rules package, which is the whole game but for its looks.
// This one reads the keys and draws. The loop, the flags, rewinding, saves and
// replays come from biota's package play.
package main

import (
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
	"github.com/biota/biota/play/inspector"
)

const tickRate = 60

var game = play.Game[rules.Input]{Rules: rules.Game, TickRate: tickRate, Bot: rules.Bot, Inspector: inspector.Serve[rules.Input]}

func main() {
	v := new(view)
	ebitengine.Main(ebitengine.Game[rules.Input]{
		Game: game, Title: "Breakout", Width: screenWidth, Height: fieldHeight,
		Open: v.open, Input: v.input, Tick: v.tick, Update: v.update, Draw: v.draw, Close: v.close,
	})
}
