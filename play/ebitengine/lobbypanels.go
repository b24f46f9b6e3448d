package ebitengine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/biota/biota/lobby"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/ebitengine/internal/ui"
)

// maxRows is how many seats and spectators are listed. The rest are counted.
const maxRows = 10

// players lists the seats, and then the spectators.
func (s *lobbyScreen) players(b ui.Box, members []lobby.Member[play.Answers], self lobby.Member[play.Answers]) {
	seats, heading := s.lobby.Players(), "PLAYERS"
	rows := make([]lobby.Member[play.Answers], seats)
	for _, m := range members {
		if m.Seat < 0 {
			rows = append(rows, m)
		} else {
			rows[m.Seat] = m
		}
	}
	if len(rows) > seats {
		heading += fmt.Sprintf("  ·  %d WATCHING", len(rows)-seats)
	}
	b, rows = s.panel(b, heading), rows[:min(len(rows), maxRows)]
	const between = 6
	height := min(56, (b.H+between)/float64(len(rows))-between)
	for i, m := range rows {
		row := b.CutTop(height, between)
		shade, number := 0.12, ""
		if m.ID == 0 {
			shade = 0.04
		}
		if i < seats {
			number = fmt.Sprint(i + 1)
		}
		s.form.Panel(row, 8, ui.Fade(ui.Dim, shade))
		s.form.Text(row.CutLeft(36, 0), ui.Pen{Font: ui.Bold, Size: 16, Color: ui.Fade(ui.Dim, 0.7), Align: ui.Center}, number)
		if m.ID == 0 {
			s.form.Text(row, ui.Pen{Size: 15, Color: ui.Fade(ui.Dim, 0.55)}, "Free seat")
		} else {
			s.member(row, m, self.Host)
		}
	}
}

func (s *lobbyScreen) member(row ui.Box, m lobby.Member[play.Answers], canRemove bool) {
	row.CutRight(gap, 0)
	if canRemove && !m.Local {
		if s.form.Button(fmt.Sprint("remove ", m.ID), row.CutRight(66, 8).Centered(66, min(24, row.H)), "Remove", ui.Ordinary) {
			s.try(s.lobby.Kick(m.ID))
		}
	}
	state, pen := "NOT READY", ui.Pen{Font: ui.Bold, Size: 11, Color: ui.Dim, Align: ui.Right}
	switch {
	case m.Away:
		state, pen.Color = "AWAY", ui.Amber
	case m.Host:
		state, pen.Color = "HOST", ui.Accent
	case m.Seat < 0:
		state = "WATCHING"
	case s.inMatch:
		state, pen.Color = "PLAYING", ui.Green
	case m.Ready:
		state, pen.Color = "READY", ui.Green
	}
	s.form.Text(row.CutRight(pen.Width(state)+1, 6), pen, state)

	var about []string
	if m.Local {
		about = append(about, "You")
	}
	if _, choice := s.lobby.Questions(); m.Seat >= 0 {
		for i, q := range choice {
			about = append(about, q.Label(m.Choice[i]))
		}
	}
	if about != nil && row.H >= 36 {
		row = row.Centered(row.W, 36)
		s.form.Text(row.CutBottom(16, 0), ui.Pen{Size: 13, Color: ui.Dim}, strings.Join(about, "  ·  "))
	}
	s.form.Text(row, ui.Pen{Font: ui.Bold, Size: 16}, m.Name)
}

// options has the player's name and choice, and the host's settings.
func (s *lobbyScreen) options(b ui.Box, self lobby.Member[play.Answers]) {
	settings, choice := s.lobby.Questions()
	if self.Seat < 0 {
		choice = nil
	}
	b = s.panel(b, "YOU")
	const heading = 32
	pitch := min(42, (b.H-heading)/float64(1+len(choice)+len(settings)))
	row := func() ui.Box { return b.CutTop(0.82*pitch, 0.18*pitch) }

	name, typed := row(), s.name
	s.form.Text(name.CutLeft(0.38*name.W, 4), ui.Pen{Size: min(15, 0.7*name.H), Color: ui.Dim}, "Name")
	if s.form.Field("name", name, &s.name, self.Name, lobby.MaxName) {
		s.form.Focus = chatField
	}
	if s.name != typed {
		s.lobby.SetName(cmp.Or(strings.TrimSpace(s.name), s.firstName))
	}
	if answers := s.ask("choice", choice, self.Choice, true, row); answers != self.Choice {
		s.try(s.lobby.SetChoice(answers))
	}
	if settings == nil {
		return
	}
	title := "SETTINGS"
	if !self.Host {
		title = "THE HOST'S SETTINGS"
	}
	s.form.Text(b.CutTop(heading, 0), headingPen, title)
	if answers := s.ask("setting", settings, s.lobby.Settings(), self.Host, row); answers != s.lobby.Settings() {
		s.try(s.lobby.SetSettings(answers))
	}
}

// ask adds a picker for each question, and returns the answers as the player leaves them.
func (s *lobbyScreen) ask(id string, questions []play.Question, answers play.Answers, enabled bool, row func() ui.Box) play.Answers {
	for i, q := range questions {
		if step := s.form.Picker(fmt.Sprint(id, i), row(), q.Name, q.Label(answers[i]), enabled); step != 0 {
			answers[i] = uint8((int(answers[i]) + step + len(q.Labels)) % len(q.Labels))
		}
	}
	return answers
}

// chat has the log, from the bottom up as far as it fits, and a field to type in.
func (s *lobbyScreen) chat(b ui.Box) {
	b = s.panel(b, "CHAT")
	if s.form.Field(chatField, b.CutBottom(34, 8), &s.line, "Type, and press Enter", lobby.MaxChat) && s.try(s.lobby.Say(s.line)) {
		s.line = ""
	}
	const lineHeight = 19
	for _, e := range slices.Backward(s.lobby.Log()) {
		pen, text := ui.Pen{Size: 14, Color: ui.Fade(ui.Dim, 0.8)}, strings.TrimPrefix(e.String(), "* ")
		if e.Kind == lobby.Said {
			pen.Color, text = ui.White, e.Name+": "+e.Text
		}
		for i, line := range slices.Backward(pen.Wrap(text, b.W)) {
			if b.H < lineHeight {
				return
			}
			row := b.CutBottom(lineHeight, 0)
			// The colour tells the real speaker from a name that somebody typed.
			if rest, ok := strings.CutPrefix(line, e.Name+":"); ok && i == 0 && e.Kind == lobby.Said {
				speaker := ui.Pen{Size: pen.Size, Color: ui.Accent}
				s.form.Text(row, speaker, e.Name+":")
				row.X, line = row.X+speaker.Width(e.Name+":"), rest
			}
			s.form.Text(row, pen, line)
		}
	}
}
