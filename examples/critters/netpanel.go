package main

import (
	"fmt"
	"slices"
	"strings"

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
	alone  bool // rather than cut off from a match that goes on
	news   []headline

	figures []string
	sample  rollback.Stats // what the figures were last worked out from
	since   float64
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
	if p.since += seconds; p.since >= 1 {
		p.measure()
	}
	if p.waiting() && inpututil.IsKeyJustPressed(ebiten.KeyQ) {
		p.driver.Quit()
	}
	// Not a key that is in use when the match drops out.
	if inpututil.IsKeyJustPressed(ebiten.KeyC) {
		p.driver.PlayOn()
	}
}

func (p *netPanel) note(n rollback.Notice) {
	h := headline{color: seatColor(n.Player)}
	switch n.Kind {
	case rollback.PlayerLeft:
		h.text = fmt.Sprintf("P%d left", n.Player+1)
	case rollback.PlayerJoined:
		p.alone = false
		h.text = fmt.Sprintf("P%d joined", n.Player+1)
	case rollback.Resumed:
		p.alone = false
		h = headline{text: "Back in the match", color: aqua}
	case rollback.RecordFailed:
		h = headline{text: "The recording has stopped: the terminal says why", color: amber}
	case rollback.LeftAlone:
		p.alone = true
	}
	if h.text != "" {
		p.news = append(p.news, h)
	}
}

func (p *netPanel) measure() {
	now, before := p.driver.Stats(), p.sample
	rate := func(now, before uint64) float64 { return float64(now-before) / p.since }
	p.figures = append(p.figures[:0], fmt.Sprintf("%s  %.0f rollbacks/s  depth %d  ↑%.1f ↓%.1f KB/s",
		p.driver.State(), rate(now.Rollbacks, before.Rollbacks), now.Depth,
		rate(now.BytesSent, before.BytesSent)/1000, rate(now.BytesReceived, before.BytesReceived)/1000))
	watching := 0
	for _, peer := range now.Peers {
		switch {
		case !peer.Up:
		case len(peer.Players) == 0:
			watching++
		default:
			p.figures = append(p.figures, fmt.Sprintf("P%d  %d ms  %.0f%% loss",
				peer.Players[0]+1, peer.RoundTrip.Milliseconds(), 100*peer.Loss))
		}
	}
	if watching > 0 {
		p.figures = append(p.figures, fmt.Sprintf("%d watching", watching))
	}
	p.sample, p.since = now, 0
}

// waiting reports whether there is no match to play or watch just now.
func (p *netPanel) waiting() bool {
	state := p.driver.State()
	return state == rollback.Connecting || state == rollback.Joining || state == rollback.CutOff
}

func (p *netPanel) draw(screen *ebiten.Image) {
	paint.Text(screen, strings.Join(p.figures, "  │  "), 14, screenHeight-16, paint.Style{Font: paint.Mono, Size: 12, Color: mist})
	for i, h := range p.news {
		style := paint.Style{Font: paint.Bold, Size: 17, Color: h.color.Fade(paint.Clamp(newsSeconds - h.age))}
		paint.Text(screen, h.text, 16, barHeight+24+24*float64(i), style)
	}
	if !p.waiting() {
		return
	}
	title, detail, choices := p.situation()
	if err := p.driver.Trouble(); err != nil {
		detail = "The relay does not answer. Still trying."
	}
	paint.Rect(screen, 0, barHeight, screenWidth, rules.Height, abyss.Fade(0.55))
	paint.Panel(screen, middle-281, 219, 562, 172, 15, sky.Fade(0.4))
	paint.Panel(screen, middle-280, 220, 560, 170, 14, abyss)
	centred(screen, title, 264, paint.Title, 36, paint.White)
	centred(screen, detail, 312, paint.Plain, 16, mist)
	centred(screen, choices, 354, paint.Bold, 16, aqua)
}

func (p *netPanel) situation() (title, detail, choices string) {
	const quit, choose = "Q quits", "C carries on alone  ·  Q quits"
	switch state := p.driver.State(); {
	case state == rollback.Connecting && p.sample.Dropped.WrongKey > 0:
		return "CONNECTING", "Someone is calling with another key.", quit
	case state == rollback.Connecting:
		return "CONNECTING", "Waiting for the other players.", quit
	case state == rollback.Joining:
		return "JOINING", "Catching up with the match.", quit
	case p.driver.Player < 0:
		return "CUT OFF", "No player answers. Wait, and the match returns when one does.", quit
	case p.alone:
		return "LEFT ALONE", "The others are gone. Wait, and play goes on if they return.", choose
	}
	return "CUT OFF", "The match is out of reach. Wait, and you rejoin when it is back.", choose
}
