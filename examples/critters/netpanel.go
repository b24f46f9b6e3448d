package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/biota/biota/examples/critters/rules"
	"github.com/biota/biota/examples/internal/online"
	"github.com/biota/biota/examples/internal/paint"
	"github.com/biota/biota/rollback"
)

const newsSeconds = 5

// netPanel shows an online match's figures and news, and offers a player who has
// lost the others a choice.
type netPanel struct {
	driver *online.Driver[rules.Input]
	news   []headline

	figures   []string
	company   bool           // some other player was in reach
	sample    rollback.Stats // what the figures were last worked out from
	sampledAt time.Time
}

type headline struct {
	text  string
	color paint.Color
	age   float64
}

func (p *netPanel) update(seconds float64) {
	for i := range p.news {
		p.news[i].age += seconds
	}
	p.news = slices.DeleteFunc(p.news, func(h headline) bool { return h.age > newsSeconds })
	for _, n := range p.driver.Notices() {
		p.note(n)
	}
	if time.Since(p.sampledAt) >= time.Second {
		p.measure()
	}
	// These keys are far from those that a hand is on when the match drops out.
	if (p.waiting() || p.alone()) && inpututil.IsKeyJustPressed(ebiten.KeyL) {
		p.driver.Quit()
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyO) {
		p.driver.PlayOn()
	}
}

func (p *netPanel) note(n rollback.Notice) {
	h := headline{color: seatColor(n.Player)}
	switch n.Kind {
	case rollback.PlayerLeft:
		h.text = fmt.Sprintf("P%d left", n.Player+1)
	case rollback.PlayerJoined:
		h.text = fmt.Sprintf("P%d joined", n.Player+1)
	case rollback.Resumed:
		h = headline{text: "Back in play", color: aqua}
	case rollback.RecordFailed:
		h = headline{text: "The recording has stopped: the terminal says why", color: amber}
	}
	if h.text != "" {
		p.news = append(p.news, h)
	}
}

func (p *netPanel) measure() {
	now, before := p.driver.Stats(), p.sample
	rate := func(now, before uint64) float64 { return float64(now-before) / time.Since(p.sampledAt).Seconds() }
	p.figures = append(p.figures[:0], fmt.Sprintf("%s  %.0f rollbacks/s  depth %d  ↑%.1f ↓%.1f KB/s",
		p.driver.State(), rate(now.Rollbacks, before.Rollbacks), now.Depth,
		rate(now.BytesSent, before.BytesSent)/1000, rate(now.BytesReceived, before.BytesReceived)/1000))
	watching := 0
	p.company = false
	for _, peer := range now.Peers {
		switch {
		case !peer.Up:
		case len(peer.Players) == 0:
			watching++
		default:
			p.company = true
			p.figures = append(p.figures, fmt.Sprintf("P%d  %d ms  %.0f%% loss",
				peer.Players[0]+1, peer.RoundTrip.Milliseconds(), 100*peer.Loss))
		}
	}
	if watching > 0 {
		p.figures = append(p.figures, fmt.Sprintf("%d watching", watching))
	}
	p.sample, p.sampledAt = now, time.Now()
}

// waiting reports whether there is no match to play or watch just now.
func (p *netPanel) waiting() bool {
	state := p.driver.State()
	return state == rollback.Connecting || state == rollback.Joining || state == rollback.CutOff
}

// alone reports whether the match goes on with only this machine's player in it.
func (p *netPanel) alone() bool {
	seats := matchOf(p.driver.World()).Seats
	for player, seat := range seats {
		if seat.Present != (player == p.driver.Player) {
			return false
		}
	}
	return len(seats) > 1 && p.driver.Player >= 0
}

func (p *netPanel) draw(screen *ebiten.Image) {
	switch {
	case p.waiting():
		p.drawChoice(screen)
	case p.alone():
		style := paint.Style{Font: paint.Bold, Size: 14, Color: amber, Align: paint.Right}
		paint.Text(screen, "You are alone. Play on, and the others can rejoin  ·  L leaves", screenWidth-14, screenHeight-16, style)
	}
	paint.Text(screen, strings.Join(p.figures, "  │  "), 14, screenHeight-16, paint.Style{Font: paint.Mono, Size: 12, Color: mist})
	for i, h := range p.news {
		style := paint.Style{Font: paint.Bold, Size: 17, Color: h.color.Fade(paint.Clamp(newsSeconds - h.age))}
		paint.Text(screen, h.text, 16, barHeight+24+24*float64(i), style)
	}
}

func (p *netPanel) drawChoice(screen *ebiten.Image) {
	title, detail, choices := p.situation()
	if p.driver.Trouble() != nil {
		detail = "There is no way into the relay's room yet. Still trying."
	}
	paint.Rect(screen, 0, barHeight, screenWidth, rules.Height, abyss.Fade(0.55))
	paint.Panel(screen, middle-281, 219, 562, 172, 15, sky.Fade(0.4))
	paint.Panel(screen, middle-280, 220, 560, 170, 14, abyss)
	centred(screen, title, 264, paint.Title, 36, paint.White)
	centred(screen, detail, 312, paint.Plain, 16, mist)
	centred(screen, choices, 354, paint.Bold, 16, aqua)
}

func (p *netPanel) situation() (title, detail, choices string) {
	const quit, choose = "L leaves", "O plays on alone  ·  L leaves"
	switch state := p.driver.State(); {
	case state == rollback.Connecting && p.sample.Dropped.WrongKey > 0:
		return "CONNECTING", "Someone is calling with another key.", quit
	case state == rollback.Connecting:
		return "CONNECTING", "Waiting for the other players.", quit
	case state == rollback.Joining:
		return "JOINING", "Catching up with the match.", quit
	case p.driver.Player < 0:
		return "CUT OFF", "No player answers. Wait, and the match returns when one does.", quit
	case !p.company:
		return "LEFT ALONE", "No other player answers. Wait, and play goes on if they return.", choose
	}
	return "CUT OFF", "The match is out of reach. Wait, and you rejoin when it is back.", choose
}
