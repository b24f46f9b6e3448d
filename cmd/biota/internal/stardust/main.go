// Stardust is a race for stars, for two to four players, on one machine or online.
// The package rules is the game, and view.go is its face.
package main

import (
	"github.com/biota/biota/cmd/biota/internal/stardust/rules"

	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
	"github.com/biota/biota/play/inspector"
	"github.com/biota/biota/transport/rtc"
	"github.com/biota/biota/transport/ws"
)

// menu is what the lobby asks. The first value of each line is its default.
var menu = play.Menu[rules.Settings, rules.Choice]{
	Settings: []play.Field[rules.Settings]{
		play.Pick("Stars to win", func(s *rules.Settings) *int { return &s.Goal }, 10, 20, 3),
	},
	Choice: []play.Field[rules.Choice]{
		play.Pick("Ship", func(c *rules.Choice) *rules.Hull { return &c.Hull }, rules.Quick, rules.Heavy),
	},
	Setup: rules.Start,
}

var game = play.Game[rules.Input]{
	Rules: rules.Game, Bot: rules.Bot,
	MinPlayers: 2, MaxPlayers: 4, Players: rules.Players,
	Online: play.Rollback[rules.Input]{
		Menu: menu, Over: rules.Over,
		Direct: func(relay *ws.Conn) (play.Conn, error) { return rtc.Wrap(relay, rtc.Config{}) },
	},
	Inspector: inspector.Serve[rules.Input],
}

func main() {
	ebitengine.Main(ebitengine.Game[rules.Input]{
		Game: game, Title: "Stardust", Width: rules.Width, Height: rules.Height,
		Input: input, Update: update, Draw: draw, StartScreen: true,
	})
}
