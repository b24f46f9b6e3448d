package play

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/rollback"
)

// relayPatience is how long a headless host tries to get into its relay's room.
const relayPatience = 10 * time.Second

// party is the driver for -host and -join: a lobby, and one after another the matches that it
// starts. They share the lobby's link, and each is copied into the same world.
type party[I comparable] struct {
	game    Game[I]
	netcode Rollback[I]
	options Options
	world   *biota.World
	link    *link
	lobby   Lobby

	match   *match[I] // nil between matches
	played  bool      // the world has held a match
	names   []string  // by seat
	replays replayFiles

	printed     string    // the last invite that the host printed
	reachableAt time.Time // when the link last had no trouble
}

// openParty returns the party that o.Network describes, and its number of seats as far as that is known.
func openParty[I comparable](g Game[I], r Rollback[I], w *biota.World, o Options) (Driver[I], int, error) {
	n, players := o.Network, cmp.Or(o.Players, min(g.MaxPlayers, maxSeats))
	if err := n.checkLobby(o, players); err != nil {
		return nil, 0, err
	}
	p := &party[I]{game: g, netcode: r, options: o, world: w, lobby: Lobby{menu: r.Menu, page: n.Page, seed: *o.Seed}}
	p.replays = replayFiles{first: o.Record, save: o.Save}
	config := lobby.Config[Answers, Answers]{Name: cmp.Or(n.Name, usualName(machineID())), Spectate: n.Spectate, Players: players}
	open, enter := n.openAsGuest, lobby.Join[Answers, Answers, I]
	if n.Host {
		open, enter = n.openAsHost, lobby.Host[Answers, Answers, I]
	}
	var err error
	p.link, err = n.dial(r.Direct, *o.Seed, func(l *link) (err error) {
		config.Invite, err = open(l)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	config.Transport = p.link
	if p.lobby.Lobby, err = enter(g.Rules, config); err == nil && o.Record != "" {
		err = checkRecordFile(o.Record)
	}
	if err != nil {
		return nil, 0, errors.Join(err, p.link.close())
	}
	return p, players, nil
}

func (p *party[I]) Lobby() *Lobby { return &p.lobby }

func (p *party[I]) Match() *rollback.Session[I] {
	if p.match == nil {
		return nil
	}
	return p.match.session
}

func (p *party[I]) World() *biota.World { return p.world }

func (p *party[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	if err := cmp.Or(p.updateLobby(now), p.followLobby()); err != nil {
		return err
	}
	if p.match == nil {
		return p.gather(now)
	}
	err := p.match.Update(now, input, ticked)
	// Bots play on to their last tick.
	if err == nil && p.match.over && p.options.Network.Host && !p.options.Headless {
		err = p.lobby.EndMatch()
	}
	return err
}

func (p *party[I]) updateLobby(now time.Time) error {
	l := &p.lobby
	err := l.Update(now)
	if errors.Is(err, lobby.ErrStale) {
		err = cmp.Or(p.relayError(), err) // the invite may be as good as new
	}
	l.note(err)
	for _, event := range l.Events() {
		fmt.Fprintf(p.options.Stderr, "%s: %v\n", p.game.Rules.Name, event)
	}
	// A player who has gone keeps the name until somebody else takes the seat.
	for _, m := range l.Members() {
		if m.Seat >= 0 && m.Seat < len(p.names) {
			p.names[m.Seat] = m.Name
		}
	}
	if link := l.Link(); p.options.Network.Host && link != p.printed {
		p.printed = link
		fmt.Fprintf(p.options.Stdout, "invite=%s\n", link)
	}
	return p.link.broken()
}

// relayError says why the relay cannot be used just now, or returns nil.
func (p *party[I]) relayError() error {
	if err := p.link.trouble(); err != nil {
		return fmt.Errorf("the relay cannot be reached: check your connection, and that it is running (%w)", err)
	}
	return nil
}

// followLobby ends and starts matches as the lobby has. A match outlives a lobby that is lost.
func (p *party[I]) followLobby() error {
	if err := p.lobby.err; errors.Is(err, lobby.ErrKicked) || errors.Is(err, lobby.ErrReplaced) {
		p.dropMatch()
		return nil
	} else if err != nil {
		return nil
	}
	next, running := p.lobby.Match()
	if p.match != nil && p.match.seating.ID == next.ID {
		return nil
	}
	if p.dropMatch(); !running {
		return nil
	}
	return p.startMatch(next)
}

// dropMatch does not wait for the others to hear the goodbye, since the lobby tells them too.
func (p *party[I]) dropMatch() {
	if m := p.match; m != nil {
		p.match = nil
		m.session.Leave()
		err := m.tape.close()
		p.replays.ended(m.tape != nil && m.tape.begun, err)
	}
}

func (p *party[I]) startMatch(next lobby.Match[Answers, Answers]) error {
	rules, choices := p.game.Rules, make([]Answers, next.Players)
	if next.Players < p.game.MinPlayers || next.Players > p.game.MaxPlayers {
		return fmt.Errorf("the host's match has %d seats, which this game does not: run the same build as the host", next.Players)
	}
	p.names = make([]string, next.Players)
	for seat, s := range next.Seats {
		choices[seat], p.names[seat] = s.Choice, s.Name
	}
	if menu := p.netcode.Menu; menu != nil {
		rules.Setup = func(w *biota.World, _ int) { menu.setup(w, next.Settings, choices) }
	}
	fresh, err := rules.NewWorld(next.Players, biota.Seed(next.Seed))
	if err == nil {
		err = p.world.CopyFrom(fresh)
	}
	if err != nil {
		return err
	}
	m := &match[I]{game: p.game, netcode: p.netcode, options: p.options, world: p.world, link: p.link, seating: next.Match}
	p.played, m.options.Record = true, p.replays.next()
	if path := m.options.Record; path != "" && path != p.options.Record {
		m.log("recording to " + path)
	}
	if err = m.newSession(); err == nil {
		p.match = m
	}
	return err
}

// gather does, between matches, what no person is there to do.
func (p *party[I]) gather(now time.Time) error {
	l, o := &p.lobby, p.options
	if p.link.trouble() == nil || p.reachableAt.IsZero() {
		p.reachableAt = now
	}
	switch {
	case o.Headless && l.err != nil:
		return l.err
	case o.Headless && o.Network.Host && now.Sub(p.reachableAt) > relayPatience:
		return p.relayError()
	case o.Headless || o.Bots || o.Network.Host:
		l.SetReady(true)
	}
	if !o.Network.Host || !o.Headless && o.Network.Wait == 0 {
		return nil
	}
	members, players := 0, 0
	for _, m := range l.Members() {
		if m.Ready && !m.Away {
			if members++; m.Seat >= 0 {
				players++
			}
		}
	}
	if wait := o.Network.Wait; players == l.Players() && wait == 0 || players > 0 && wait > 0 && members >= wait {
		return l.StartNext()
	}
	return nil
}

func (p *party[I]) Events() []Event {
	if p.match == nil {
		return nil
	}
	return p.match.Events()
}

func (p *party[I]) Draw(now time.Time, draw func()) {
	if p.match == nil {
		p.world.Interpolate(biota.Snapshot{}, 1, draw)
		return
	}
	p.match.Draw(now, draw)
}

// Status is never Done between matches: a person reads why a lobby has ended, and then quits.
func (p *party[I]) Status() Status {
	status := Status{Waiting: "Waiting in the lobby.", Empty: !p.played}
	switch {
	case p.match != nil:
		status = p.match.Status()
	case p.lobby.err != nil:
		status.Waiting = p.lobby.err.Error()
	default:
		status.Fault = p.relayError()
	}
	status.Names, status.Fault = p.names, cmp.Or(status.Fault, p.replays.fault)
	return status
}

// Close reports a lobby that ended before any match, unless Update has.
func (p *party[I]) Close() (err error) {
	if p.match != nil {
		err = p.match.finish()
	} else if !p.played && !p.options.Headless {
		err = p.lobby.err
	}
	p.lobby.Leave()
	return errors.Join(err, p.replays.fault, p.link.close())
}
