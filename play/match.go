package play

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play/internal/exit"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
)

const (
	// guessTicks covers a round trip of 300 ms with some loss.
	guessTicks = 12

	// botPatience is how long a bot that has lost the match waits for it to return.
	botPatience = 5 * time.Second
)

// match is the driver for one machine's part in a rollback match.
type match[I comparable] struct {
	game    Game[I]
	netcode Rollback[I]
	options Options
	world   *biota.World
	link    *link
	seating rollback.Match
	guessed bool // the match may have another number of players than the seating

	session *rollback.Session[I]
	tape    *recording[I] // nil without -record
	events  []Event

	reported  uint64    // the last tick that Update told of
	inTouchAt time.Time // when the session last was not cut off
	started   bool      // so that a window that fails to open calls nobody
	failed    bool
	over      bool // Rollback.Over held after a tick that is confirmed
}

// dialMatch returns the match that o.Network describes, and its number of players.
func dialMatch[I comparable](g Game[I], r Rollback[I], w *biota.World, o Options) (Driver[I], int, error) {
	n := o.Network
	players := cmp.Or(o.Players, max(n.guessPlayers(), g.MinPlayers))
	err := n.check(o.Load, players, g.MaxPlayers)
	if err == nil && o.Players == 0 {
		w, err = g.Rules.NewWorld(players, biota.Seed(*o.Seed))
	}
	if err != nil {
		return nil, 0, err
	}
	m := &match[I]{game: g, netcode: r, options: o, world: w, guessed: n.entering() && o.Players == 0}
	seats := players
	if m.guessed {
		seats = g.MaxPlayers
	}
	if m.link, err = n.dial(r.Direct, *o.Seed, func(l *link) error { return n.openToPeers(l, seats) }); err != nil {
		return nil, 0, err
	}
	m.seating = rollback.Match{Players: players, Transport: m.link, Peers: m.link.peers, Key: rollback.NewKey(n.Key)}
	if !n.Spectate {
		m.seating.Local = []int{n.Player}
	}
	if err := m.newSession(); err != nil {
		return nil, 0, errors.Join(err, m.link.close())
	}
	return m, players, nil
}

func (m *match[I]) newSession() error {
	opts := []rollback.Option{
		rollback.World(m.world), rollback.TickRate(m.game.TickRate), rollback.Window(guessTicks), rollback.StopAt(m.options.lastTick()),
	}
	if !m.options.Headless {
		opts = append(opts, rollback.ConnectTimeout(0)) // a person can close the window
	}
	err := m.tape.close()
	if err == nil && m.options.Record != "" {
		if m.tape, err = newRecording(m.options.Record, m.game, m.seating.Players); err == nil {
			opts = append(opts, rollback.Record(m.tape.writer))
		}
	}
	if err != nil {
		return err
	}
	session, err := rollback.New(m.rules(), m.seating, append(opts, m.netcode.Options...)...)
	if err == nil {
		m.session, m.reported = session, m.world.Tick()
	}
	return err
}

// matchOver is emitted in each tick after which Rollback.Over holds. As an event it is no part of
// the state, and the session says when it is confirmed.
type matchOver struct{}

func (m *match[I]) rules() sim.Game[I] {
	rules := m.game.Rules
	if m.netcode.Over != nil {
		rules.Step = func(w *biota.World, inputs []sim.Input[I]) {
			if m.game.Rules.Step(w, inputs); m.netcode.Over(w) {
				biota.Emit(w, matchOver{})
			}
		}
	}
	return rules
}

// seat returns this machine's player, or -1 for a spectator.
func (m *match[I]) seat() int {
	if len(m.seating.Local) == 0 {
		return -1
	}
	return m.seating.Local[0]
}

func (m *match[I]) Match() *rollback.Session[I] { return m.session }

func (m *match[I]) World() *biota.World { return m.world }

// advance updates the session. A latecomer need not know the number of players,
// since the refusal of a wrong guess gives it.
func (m *match[I]) advance(now time.Time, input func(player int) I) error {
	err := m.session.Update(now, input)
	if count, ok := errors.AsType[*rollback.PlayerCountError](err); ok && m.guessed && m.seat() < count.Players && count.Players <= m.game.MaxPlayers {
		m.seating.Players, m.guessed = count.Players, false
		return m.newSession()
	}
	return err
}

func (m *match[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	m.started, m.events = true, m.events[:0]
	if err := m.advance(now, input); err != nil {
		m.failed = true
		return m.explain(err)
	}
	for e := range rollback.Events[any](m.session) {
		if e.Value == (matchOver{}) {
			m.over = m.over || e.Status == rollback.Confirmed
		} else if e.Status != rollback.Cancelled {
			m.events = append(m.events, Event{Value: e.Value, New: e.Status == rollback.Predicted, Confirmed: e.Status == rollback.Confirmed})
		}
	}
	state := m.session.State()
	for _, notice := range m.session.Notices() {
		// A latecomer's wrong guess is no news.
		if _, guess := errors.AsType[*rollback.PlayerCountError](notice.Err); !guess || state == rollback.Connecting {
			m.log(notice)
		}
	}
	tick := m.world.Tick()
	if tick > m.reported {
		m.reported = tick
		ticked()
	}
	switch stop := m.options.lastTick(); {
	case tick > stop:
		return fmt.Errorf("the match is at tick %d, but the run stops at %d: raise -ticks", tick, stop)
	case state == rollback.Ended && tick < stop && stop != noLimit:
		return exit.Finding(fmt.Errorf("the players left at tick %d, before tick %d", tick, stop))
	case m.options.Headless:
		return errors.Join(m.link.broken(), m.decide(now))
	}
	return m.link.broken()
}

// decide makes for a bot the choice that a person who is cut off is offered.
func (m *match[I]) decide(now time.Time) error {
	switch {
	case m.session.State() != rollback.CutOff:
		m.inTouchAt = now
	case now.Sub(m.inTouchAt) < botPatience:
	case m.seat() < 0:
		return fmt.Errorf("lost the match at tick %d: no player answers", m.world.Tick())
	default:
		m.log("playing on alone")
		m.inTouchAt = now
		m.session.PlayOn()
	}
	return nil
}

// explain adds to a session's error what only the command line can mend.
func (m *match[I]) explain(err error) error {
	desync, ok := errors.AsType[*rollback.Desync](err)
	if !ok {
		return errors.Join(err, m.link.trouble())
	}
	who := fmt.Sprintf("player%d", m.seat())
	if m.seat() < 0 {
		who = "spectator"
	}
	stem := fmt.Sprintf("%s-desync-%d-%s", m.game.Rules.Name, desync.Tick, who)
	ours, theirs := stem+"-ours.biota", stem+"-theirs.biota"
	if failure := desync.WriteSaves(ours, theirs); failure != nil {
		return exit.Finding(errors.Join(err, failure))
	}
	return exit.Finding(fmt.Errorf("%w\nboth worlds are saved: compare them with `biota diff %s %s`", err, ours, theirs))
}

func (m *match[I]) log(news any) { fmt.Fprintf(m.options.Stderr, "%s: %v\n", m.game.Rules.Name, news) }

func (m *match[I]) Events() []Event { return m.events }

func (m *match[I]) Draw(now time.Time, draw func()) {
	from, alpha := m.session.Blend(now)
	m.world.Interpolate(from, alpha, draw)
}

// Status counts the last tick only once it is confirmed.
func (m *match[I]) Status() Status {
	stop := m.options.lastTick()
	reached := m.world.Tick() == stop && m.session.Confirmed() >= stop
	return Status{Local: m.seating.Local, Waiting: m.waiting(), Done: m.failed || reached || m.session.State() == rollback.Ended}
}

// waiting says why there is no match to play or watch just now, or returns "".
func (m *match[I]) waiting() string {
	switch state := m.session.State(); {
	case state != rollback.Connecting && state != rollback.Joining && state != rollback.CutOff:
		return ""
	case m.link.trouble() != nil:
		return "There is no way into the relay's room yet. Still trying."
	case state == rollback.Connecting && m.session.Stats().Dropped.WrongKey > 0:
		return "Someone is calling with another key."
	case state == rollback.Connecting:
		return "Waiting for the other players."
	case state == rollback.Joining:
		return "Catching up with the match."
	case m.seat() < 0:
		return "No player answers. Wait, and the match returns when one does."
	}
	for _, peer := range m.session.Stats().Peers {
		if peer.Up && len(peer.Players) > 0 {
			return "The match is out of reach. Wait, and you rejoin when it is back."
		}
	}
	return "No other player answers. Wait, and play goes on if they return."
}

func (m *match[I]) Close() error { return errors.Join(m.finish(), m.link.close()) }

// finish ends the match, and leaves its link open.
func (m *match[I]) finish() error { return errors.Join(m.leave(), m.tape.close()) }

// leave stays until the others have heard the goodbye and hold the last inputs,
// without which they could not confirm the last tick.
func (m *match[I]) leave() error {
	if !m.started {
		return nil
	}
	m.session.Leave()
	if m.failed {
		return nil
	}
	for m.session.State() != rollback.Ended {
		time.Sleep(pollTime)
		if err := m.session.Update(time.Now(), func(int) (idle I) { return idle }); err != nil {
			return m.explain(err)
		}
	}
	stats := m.session.Stats()
	m.log(fmt.Sprintf("rollbacks=%d deepest=%d stalls=%d sent=%d received=%d",
		stats.Rollbacks, stats.MaxDepth, stats.Stalls, stats.BytesSent, stats.BytesReceived))
	return nil
}
