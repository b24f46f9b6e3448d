package ebitengine

import (
	"fmt"
	"image/color"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/biota/biota/lobby"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine/internal/ui"
)

// The room that the lobby needs. It stands in the middle of a larger screen.
const lobbyWidth, lobbyHeight = 960, 540

const (
	gap         = 12
	chatField   = "chat"
	noticeTime  = 6 * time.Second
	buttonWidth = 150
)

var (
	backdrop   = color.NRGBA{0x0b, 0x10, 0x26, 0xff}
	panelColor = color.NRGBA{0x14, 0x1b, 0x3a, 0xff}
	headingPen = ui.Pen{Font: ui.Bold, Size: 12, Color: ui.Dim}
)

// lobbyScreen shows a lobby in place of the game: between matches, and during one if the
// player asks. This file has its frame, and lobbypanels.go the three panels in that.
type lobbyScreen struct {
	lobby      *play.Lobby
	title      string
	minPlayers int
	firstName  string // the player goes by it again if the field is emptied
	form       ui.Form

	inMatch, asked bool
	played         bool   // so the next match is a rematch
	name, line     string // as typed
	copiedAt       time.Time
	notice         string // why the last thing that the player tried failed
	noticedAt      time.Time
}

func newLobbyScreen(l *play.Lobby, title string, minPlayers int, name string) *lobbyScreen {
	return &lobbyScreen{lobby: l, title: title, minPlayers: minPlayers, firstName: l.Self().Name, name: name, form: ui.Form{Focus: chatField}}
}

// shown is false for a nil screen.
func (s *lobbyScreen) shown() bool { return s != nil && (!s.inMatch || s.asked) }

func (s *lobbyScreen) toggle() { s.asked, s.form.Focus = s.inMatch && !s.asked, chatField }

// follow is told in each frame whether there is a match, and whether it is another than before.
func (s *lobbyScreen) follow(inMatch, changed bool) {
	s.asked = s.asked && inMatch && !changed
	s.inMatch, s.played = inMatch, s.played || inMatch
}

// try shows the error of something that the player did, and reports whether there was none.
func (s *lobbyScreen) try(err error) bool {
	if err != nil {
		s.notice, s.noticedAt = sentence(err), time.Now()
	}
	return err == nil
}

// sentence returns an error's text as a sentence.
func sentence(err error) string {
	runes := []rune(strings.ReplaceAll(err.Error(), "\n", ". ") + ".")
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

// update acts on a frame's input and lays the screen out. It reports whether the player wants to quit.
func (s *lobbyScreen) update(screen ui.Box, fault error) (quit bool) {
	s.form.Begin()
	s.form.Panel(screen, 0, backdrop)
	switch err := s.lobby.Err(); {
	case err != nil && s.inMatch:
		return s.dialog(screen, "The lobby has closed", sentence(err), "Leave")
	case err != nil && s.lobby.Log() != nil:
		return s.dialog(screen, "You are out of the lobby", sentence(err), "Quit")
	case err != nil:
		return s.dialog(screen, "You could not join", sentence(err), "Quit")
	case s.lobby.State() == lobby.Connecting:
		return s.dialog(screen, "Joining "+s.title, "Looking for the host…", "Cancel")
	}
	page := screen.Centered(lobbyWidth, lobbyHeight).Inset(20)
	members, self := s.lobby.Members(), s.lobby.Self()
	s.header(page.CutTop(36, 10), members)
	s.invite(page.CutTop(84, gap))
	footer := page.CutBottom(44, gap)
	s.players(page.CutLeft(330, gap), members, self)
	s.options(page.CutLeft(280, gap), self)
	s.chat(page)
	return s.footer(footer, members, self, fault)
}

func (s *lobbyScreen) dialog(screen ui.Box, title, text, leave string) (quit bool) {
	pen := ui.Pen{Size: 17, Color: ui.Dim, Align: ui.Center}
	lines := pen.Wrap(text, 560)
	card := screen.Centered(620, 176+26*float64(len(lines)))
	s.form.Panel(card, 14, panelColor)
	card = card.Inset(28)
	s.form.Text(card.CutTop(36, 16), ui.Pen{Font: ui.Bold, Size: 28, Align: ui.Center}, title)
	for _, line := range lines {
		s.form.Text(card.CutTop(26, 0), pen, line)
	}
	buttons := card.CutBottom(42, 0)
	if s.inMatch {
		buttons = buttons.Centered(2*buttonWidth+gap, buttons.H)
		s.asked = !s.form.Button("resume", buttons.CutRight(buttonWidth, gap), "Play on", ui.Primary)
	}
	return s.form.Button("leave", buttons.Centered(buttonWidth, buttons.H), leave, ui.Ordinary)
}

func (s *lobbyScreen) header(b ui.Box, members []lobby.Member[play.Answers]) {
	about := "Hosted by " + members[0].Name
	if s.inMatch {
		about = "The match goes on behind this screen"
	}
	s.form.Text(b.CutRight(400, gap), ui.Pen{Size: 15, Color: ui.Dim, Align: ui.Right}, about)
	s.form.Text(b, ui.Pen{Font: ui.Bold, Size: 30}, s.title)
}

// panel adds a titled panel, and returns the room in it.
func (s *lobbyScreen) panel(b ui.Box, heading string) ui.Box {
	s.form.Panel(b, 12, panelColor)
	b = b.Inset(gap)
	s.form.Text(b.CutTop(16, 8), headingPen, heading)
	return b
}

func (s *lobbyScreen) invite(b ui.Box) {
	link := s.lobby.Link()
	inner := s.panel(b, "INVITE")
	s.form.Text(ui.Box{X: inner.X + 56, Y: b.Y + gap, W: 680, H: 16}, ui.Pen{Size: 13, Color: ui.Dim}, reach(s.lobby.Invite(), link))
	label := "Copy invite"
	if time.Since(s.copiedAt) < 2*time.Second {
		label = "Copied"
	}
	button := inner.CutRight(buttonWidth-gap, gap)
	if button.Y = b.Y + (b.H-button.H)/2; s.form.Button("copy", button, label, ui.Ordinary) && s.try(copyText(link)) {
		s.copiedAt = time.Now()
	}
	pen := ui.Pen{Font: ui.Mono, Size: 13, Color: ui.Accent}
	runes := []rune(link)
	s.form.Text(inner.CutTop(18, 0), pen, string(runes[:len(runes)/2]))
	s.form.Text(inner.CutTop(18, 0), pen, string(runes[len(runes)/2:]))
}

// reach says how an invite is used, and how far it leads.
func reach(invite lobby.Invite, link string) string {
	how := "Friends run the game with -join and this text"
	if link != invite.String() {
		how = "Friends open this link, or give it to -join"
	}
	host := string(invite.Addrs[0])
	if relay, err := url.Parse(invite.Relay); err == nil && relay.Host != "" {
		host = relay.Host
	}
	name := (&url.URL{Host: host}).Hostname()
	switch ip, _ := netip.ParseAddr(name); {
	case ip.IsLoopback() || name == "localhost":
		return how + ". It works on this machine only."
	case ip.IsPrivate():
		return how + ". It works on the local network only."
	}
	return how + ". Whoever has it can come in."
}

func (s *lobbyScreen) footer(b ui.Box, members []lobby.Member[play.Answers], self lobby.Member[play.Answers], fault error) (quit bool) {
	leave, next := b.CutLeft(110, gap+4), b.CutRight(buttonWidth+20, gap)
	var hint string
	switch {
	case s.inMatch:
		hint, s.asked = "Escape returns to the match.", !s.form.Button("next", next, "Play on", ui.Primary)
		if self.Host && s.form.Button("rematch", b.CutRight(120, gap), "Rematch", ui.Ordinary) {
			s.try(s.lobby.StartNext())
		}
		if self.Host && s.form.Button("end", b.CutRight(120, gap), "End match", ui.Ordinary) {
			s.try(s.lobby.EndMatch())
		}
	case self.Host:
		hint = s.startButton(next, members)
	case self.Seat < 0:
		hint = "You will watch. The host starts the match."
	case self.Ready:
		hint = "Waiting for the host to start."
		s.lobby.SetReady(!s.form.Button("next", next, "Not ready", ui.Ordinary))
	default:
		hint = "Say when you are ready."
		if s.form.Button("next", next, "Ready", ui.Primary) {
			s.lobby.SetReady(true)
		}
	}
	pen := ui.Pen{Size: 15, Color: ui.Dim, Align: ui.Right}
	if time.Since(s.noticedAt) < noticeTime {
		hint, pen.Color = s.notice, ui.Amber
	} else if fault != nil {
		hint, pen.Color = sentence(fault), ui.Amber
	}
	lines := pen.Wrap(hint, b.W)
	b = b.Centered(b.W, 20*float64(min(len(lines), 2)))
	s.form.Text(b.CutTop(20, 0), pen, lines[0])
	s.form.Text(b, pen, strings.Join(lines[1:], ""))
	return s.form.Button("leave", leave, "Leave", ui.Ordinary)
}

// startButton lets the host start once the players who are there are ready. It returns what to tell the host.
func (s *lobbyScreen) startButton(b ui.Box, members []lobby.Member[play.Answers]) (hint string) {
	var players int
	var late []string
	for _, m := range members {
		if m.Seat >= 0 && !m.Away {
			if players++; !m.Ready && !m.Host {
				late = append(late, m.Name)
			}
		}
	}
	label, look := "Start", ui.Disabled
	if s.played {
		label = "Rematch"
	}
	switch {
	case players < s.minPlayers:
		hint = fmt.Sprintf("Pass the invite on: the game needs %d players.", s.minPlayers)
	case late != nil:
		hint = "Waiting for " + strings.Join(late, ", ") + " to be ready."
	case players < s.lobby.Players():
		hint, look = "Start when you like: friends can take the free seats later.", ui.Primary
	default:
		hint, look = "Everybody is ready.", ui.Primary
	}
	if s.form.Button("next", b, label, look) {
		s.try(s.lobby.StartNext())
	}
	return hint
}
