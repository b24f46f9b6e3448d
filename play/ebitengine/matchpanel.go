package ebitengine

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/biota/biota/lobby"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine/internal/ui"
	"github.com/biota/biota/rollback"
)

const (
	newsSeconds = 5
	maxNews     = 6 // lines at once
)

// matchPanel shows a rollback match's figures and news, and under any driver why it waits.
type matchPanel[I comparable] struct {
	session    *rollback.Session[I] // nil outside a match
	news       []headline
	names      []string // by seat, if known
	lobbyEnded bool
	left       map[int]bool // players whose links may outlive them
	alone      bool         // the match goes on with no other player

	figures   string
	company   bool           // some other player was in reach
	sample    rollback.Stats // what the figures were last worked out from
	sampledAt time.Time
}

type headline struct {
	text  string
	color color.NRGBA
	age   float64
}

func (p *matchPanel[I]) update(session *rollback.Session[I], l *play.Lobby, names []string, seconds float64) {
	if session != p.session {
		*p = matchPanel[I]{session: session, left: map[int]bool{}}
	}
	p.names = names
	if session == nil {
		return
	}
	for i := range p.news {
		p.news[i].age += seconds
	}
	p.news = slices.DeleteFunc(p.news, func(h headline) bool { return h.age > newsSeconds })
	for _, n := range session.Notices() {
		p.note(n)
	}
	if l != nil {
		p.noteLobby(l)
	}
	if time.Since(p.sampledAt) >= time.Second {
		p.measure()
	}
}

func (p *matchPanel[I]) note(n rollback.Notice) {
	h := headline{color: ui.White}
	switch n.Kind {
	case rollback.PlayerLeft:
		h.text, p.left[n.Player] = p.name(n.Player)+" left", true
	case rollback.PlayerJoined:
		h.text, p.left[n.Player] = p.name(n.Player)+" joined", false
	case rollback.Resumed:
		h = headline{text: "Back in play", color: ui.Accent}
	case rollback.RecordFailed:
		h = headline{text: "The recording has stopped: the terminal says why", color: ui.Amber}
	default:
		return
	}
	p.news = append(p.news, h)
}

// noteLobby shows the chat, and tells once of a lobby that has ended.
func (p *matchPanel[I]) noteLobby(l *play.Lobby) {
	for _, e := range l.Events() {
		if e.Kind == lobby.Said {
			p.news = append(p.news, headline{text: e.Name + ": " + e.Text, color: ui.Accent})
		}
	}
	if l.Err() != nil && !p.lobbyEnded {
		p.lobbyEnded = true
		p.news = append(p.news, headline{text: "The lobby has closed. This match goes on, but there is no rematch", color: ui.Amber})
	}
}

func (p *matchPanel[I]) name(player int) string {
	if player < len(p.names) && p.names[player] != "" {
		return p.names[player]
	}
	return fmt.Sprintf("P%d", player+1)
}

func (p *matchPanel[I]) measure() {
	now, before := p.session.Stats(), p.sample
	rate := func(now, before uint64) float64 { return float64(now-before) / time.Since(p.sampledAt).Seconds() }
	figures := []string{fmt.Sprintf("%s  %.0f rollbacks/s  depth %d  ↑%.1f ↓%.1f KB/s",
		p.session.State(), rate(now.Rollbacks, before.Rollbacks), now.Depth,
		rate(now.BytesSent, before.BytesSent)/1000, rate(now.BytesReceived, before.BytesReceived)/1000)}
	watching := 0
	p.company = false
	for _, peer := range now.Peers {
		switch {
		case !peer.Up:
		case len(peer.Players) == 0:
			watching++
		case !p.left[peer.Players[0]]:
			p.company = true
			figures = append(figures, fmt.Sprintf("%s  %d ms  %.0f%% loss", p.name(peer.Players[0]), peer.RoundTrip.Milliseconds(), 100*peer.Loss))
		}
	}
	if watching > 0 {
		figures = append(figures, fmt.Sprintf("%d watching", watching))
	}
	p.alone = !p.company && p.session.State() == rollback.Playing
	p.figures, p.sample, p.sampledAt = strings.Join(figures, "  │  "), now, time.Now()
}

func (p *matchPanel[I]) draw(screen *ebiten.Image, status play.Status) {
	whole := ui.Whole(screen)
	switch {
	case status.Waiting != "":
		p.drawWaiting(screen, status)
	case p.alone:
		pen := ui.Pen{Font: ui.Bold, Size: 14, Color: ui.Amber, Align: ui.Right}
		pen.Write(screen, "You are alone. Play on, and the others can rejoin  ·  L leaves", whole.W-14, 72)
	}
	if p.session != nil {
		ui.Pen{Font: ui.Mono, Size: 12, Color: ui.Dim}.Write(screen, p.figures, 14, whole.H-16)
	}
	for i, h := range p.news[max(0, len(p.news)-maxNews):] {
		pen := ui.Pen{Font: ui.Bold, Size: 17, Color: ui.Fade(h.color, newsSeconds-h.age)}
		pen.Write(screen, pen.Fit(h.text, whole.W-32), 16, 72+24*float64(i))
	}
}

func (p *matchPanel[I]) drawWaiting(screen *ebiten.Image, status play.Status) {
	title, choices := "CONNECTING", "L leaves"
	switch {
	case status.Heading != "":
		title = strings.ToUpper(status.Heading)
	case p.session == nil || p.session.State() == rollback.Connecting:
	case p.session.State() == rollback.Joining:
		title = "JOINING"
	case len(status.Local) == 0:
		title = "CUT OFF"
	default:
		if title, choices = "CUT OFF", "O plays on alone  ·  L leaves"; !p.company {
			title = "LEFT ALONE"
		}
	}
	whole := ui.Whole(screen)
	x, y := whole.Middle()
	whole.Fill(screen, ui.Fade(ui.Shadow, 0.55))
	detail := ui.Pen{Size: 16, Color: ui.Dim, Align: ui.Center}
	lines := detail.Wrap(status.Waiting, 530)
	const lineHeight = 22
	extra := float64(lineHeight * (len(lines) - 1))
	whole.Centered(560, 170+extra).Card(screen, 1)
	ui.Pen{Font: ui.Bold, Size: 36, Align: ui.Center}.Write(screen, title, x, y-41-extra/2)
	for i, line := range lines {
		detail.Write(screen, line, x, y+7-extra/2+float64(lineHeight*i))
	}
	ui.Pen{Font: ui.Bold, Size: 16, Color: ui.Accent, Align: ui.Center}.Write(screen, choices, x, y+49+extra/2)
}
