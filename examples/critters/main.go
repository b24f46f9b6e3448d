// Critters is an arena shooter for one to four players, on one machine or online.
// Its rules are in the package rules; this one draws them. See README.md.
package main

import (
	"flag"
	"fmt"
	"strconv"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine"
	"github.com/biota/biota/play/inspector"
	"github.com/biota/biota/transport/rtc"
	"github.com/biota/biota/transport/ws"
)

const tickRate = 60

func main() {
	v := new(view)
	ebitengine.Main(ebitengine.Game[rules.Input]{
		Game: newGame(), Title: "Critters", Width: screenWidth, Height: screenHeight,
		Open: v.open, Input: v.input, Update: v.update, Draw: v.draw, Close: v.close,
	})
}

// menu is what the lobby asks.
var menu = play.Menu[rules.Settings, rules.Kit]{
	Settings: []play.Field[rules.Settings]{
		play.Pick("Fish", func(s *rules.Settings) *int { return &s.Crowd }, rules.DefaultCrowd, 256, 1000, 0),
		play.Pick("First wave", func(s *rules.Settings) *int32 { return &s.Wave }, 1, 3, 5, 10),
	},
	Choice: []play.Field[rules.Kit]{
		play.Pick("Kit", func(k *rules.Kit) *rules.Kit { return k }, rules.TwinGun, rules.RapidFire, rules.LongShield, rules.ChargedNova),
	},
	Setup: rules.SetupMatch,
}

func newGame() play.Game[rules.Input] {
	crowd := rules.DefaultCrowd
	g := play.Game[rules.Input]{
		Rules:      rules.Game(crowd),
		TickRate:   tickRate,
		Bot:        rules.Bot,
		MaxPlayers: rules.MaxPlayers,
		Players:    func(w *biota.World) int { return len(matchOf(w).Seats) },
		Online:     play.Rollback[rules.Input]{Menu: menu, Direct: direct},
		Inspector:  inspector.Serve[rules.Input],
	}
	// The crowd is known only once the flags are parsed.
	g.Rules.Setup = func(w *biota.World, players int) { rules.Game(crowd).Setup(w, players) }
	g.Flags = func(fs *flag.FlagSet) {
		usage := fmt.Sprintf("stock a new arena with a crowd of `N` harmless critters (default %d)", crowd)
		fs.Func("critters", usage, func(text string) (err error) {
			if crowd, err = strconv.Atoi(text); err != nil || crowd < 0 || crowd > rules.MaxCrowd {
				return fmt.Errorf("give from 0 to %d", rules.MaxCrowd)
			}
			return nil
		})
	}
	return g
}

func matchOf(w *biota.World) *rules.Match { return biota.Singleton[rules.Match](w).Read(w) }

// direct gives the players at a relay direct paths to each other.
func direct(relay *ws.Conn) (play.Conn, error) { return rtc.Wrap(relay, rtc.Config{}) }
