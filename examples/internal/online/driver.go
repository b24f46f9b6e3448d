package online

import (
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
)

const (
	// window covers a round trip of 300 ms with some loss.
	window = 12

	// patience is how long a bot that has lost the match waits for it to return.
	patience = 5 * time.Second
)

// Driver is a [play.Driver] for one machine's part in a match.
type Driver[I comparable] struct {
	// Session is nil until the first Update, so that a window that fails to open
	// calls nobody.
	*rollback.Session[I]

	// Player is the seat at this machine, or -1 for a spectator.
	Player int

	game    sim.Game[I]
	options play.Options
	world   *biota.World
	link    *link
	key     rollback.Key
	players int
	guessed bool // the match may have another number of players, up to most
	most    int
	tape    *recording[I] // nil without -record

	reported  uint64    // the last tick that Update told of
	inTouchAt time.Time // when the session last was not cut off
	quit      bool
	failed    bool
}

// Connect is for [play.Game.Connect]. It returns nil if f asks for no network.
func Connect[I comparable](f *Flags, g play.Game[I], w *biota.World, o play.Options) (play.Driver[I], error) {
	if !f.online() || o.Replay != "" {
		return nil, f.checkOffline(o)
	}
	players := f.players(o)
	err := f.check(o, players, g.MaxPlayers)
	if err == nil && players != o.Players {
		w, err = g.Rules.NewWorld(players, biota.Seed(o.Seed))
	}
	if err != nil {
		return nil, err
	}
	d := &Driver[I]{
		Player: f.seat(), game: g.Rules, options: o, world: w, key: rollback.NewKey(f.key),
		players: players, most: players, reported: w.Tick(),
	}
	if f.entering() && f.given("players") == "" {
		d.most = g.MaxPlayers
		d.guessed = true
	}
	if d.link, err = f.dial(d.most, o.Seed); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Driver[I]) start() error {
	match := rollback.Match{Players: d.players, Transport: d.link, Peers: d.link.peers, Key: d.key}
	if d.Player >= 0 {
		match.Local = []int{d.Player}
	}
	opts := []rollback.Option{
		rollback.World(d.world), rollback.TickRate(play.TickRate), rollback.Window(window), rollback.StopAt(d.options.Ticks),
	}
	if !d.options.Headless {
		opts = append(opts, rollback.ConnectTimeout(0)) // a person can close the window
	}
	err := d.tape.close()
	if err == nil && d.options.Record != "" {
		if d.tape, err = record(d.options.Record, d.game, match.Players); err == nil {
			opts = append(opts, rollback.Record(d.tape.writer))
		}
	}
	if err == nil {
		d.Session, err = rollback.New(d.game, match, opts...)
	}
	return err
}

// World implements [play.Driver].
func (d *Driver[I]) World() *biota.World { return d.world }

// advance updates the session. A latecomer need not know the number of players,
// since the refusal of a wrong guess gives it.
func (d *Driver[I]) advance(now time.Time, input func(player int) I) error {
	if d.Session == nil {
		return d.start()
	}
	err := d.Session.Update(now, input)
	if count, ok := errors.AsType[*rollback.PlayerCountError](err); ok && d.guessed && d.Player < count.Players && count.Players <= d.most {
		d.players, d.guessed = count.Players, false
		return d.start()
	}
	return err
}

// Update implements [play.Driver]. The world's own events know nothing of
// rollbacks, so a view takes them from [rollback.Events].
func (d *Driver[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	if err := d.advance(now, input); err != nil {
		d.failed = true
		return d.explain(err)
	}
	for _, notice := range d.Notices() {
		// A latecomer's wrong guess is no news.
		if _, guess := errors.AsType[*rollback.PlayerCountError](notice.Err); !guess || d.State() == rollback.Connecting {
			d.log(notice)
		}
	}
	tick := d.World().Tick()
	if tick > d.reported {
		d.reported = tick
		ticked()
	}
	switch stop := d.options.Ticks; {
	case tick > stop:
		return fmt.Errorf("the match is at tick %d, but the run stops at %d: raise -ticks", tick, stop)
	case d.State() == rollback.Ended && tick < stop && stop != play.NoLimit:
		return play.Finding(fmt.Errorf("the players left at tick %d, before tick %d", tick, stop))
	case d.options.Headless:
		return errors.Join(d.link.broken(), d.decide(now))
	}
	return d.link.broken()
}

// decide makes for a bot the choice that a person who is cut off is offered.
func (d *Driver[I]) decide(now time.Time) error {
	switch {
	case d.State() != rollback.CutOff:
		d.inTouchAt = now
	case now.Sub(d.inTouchAt) < patience:
	case d.Player < 0:
		return fmt.Errorf("lost the match at tick %d: no player answers", d.World().Tick())
	default:
		d.log("playing on alone")
		d.inTouchAt = now
		d.PlayOn()
	}
	return nil
}

// explain adds to a session's error what only the command line can mend.
func (d *Driver[I]) explain(err error) error {
	desync, ok := errors.AsType[*rollback.Desync](err)
	if !ok {
		return errors.Join(err, d.link.trouble())
	}
	who := fmt.Sprintf("player%d", d.Player)
	if d.Player < 0 {
		who = "spectator"
	}
	stem := fmt.Sprintf("%s-desync-%d-%s", d.game.Name, desync.Tick, who)
	ours, theirs := stem+"-ours.biota", stem+"-theirs.biota"
	if failure := desync.WriteSaves(ours, theirs); failure != nil {
		return play.Finding(errors.Join(err, failure))
	}
	return play.Finding(fmt.Errorf("%w\nboth worlds are saved: compare them with `biota diff %s %s`", err, ours, theirs))
}

func (d *Driver[I]) log(news any) { fmt.Fprintf(d.options.Stderr, "%s: %v\n", d.game.Name, news) }

// Interpolate implements [play.Driver].
func (d *Driver[I]) Interpolate(now time.Time, draw func()) {
	from, alpha := d.Blend(now)
	d.World().Interpolate(from, alpha, draw)
}

// Trouble returns why the relay cannot be used just now, or nil.
func (d *Driver[I]) Trouble() error { return d.link.trouble() }

// Quit makes the driver done.
func (d *Driver[I]) Quit() { d.quit = true }

// Done implements [play.Driver]. The last tick counts only once it is confirmed.
func (d *Driver[I]) Done() bool {
	stop := d.options.Ticks
	return d.quit || d.failed || d.State() == rollback.Ended || d.World().Tick() == stop && d.Confirmed() >= stop
}

// Close implements [play.Driver].
func (d *Driver[I]) Close() error { return errors.Join(d.leave(), d.tape.close(), d.link.close()) }

// leave stays until the others have heard the goodbye and hold the last inputs,
// without which they could not confirm the last tick.
func (d *Driver[I]) leave() error {
	if d.Session == nil {
		return nil
	}
	d.Leave()
	if d.failed {
		return nil
	}
	for d.State() != rollback.Ended {
		time.Sleep(2 * time.Millisecond)
		if err := d.Session.Update(time.Now(), func(int) (idle I) { return idle }); err != nil {
			return d.explain(err)
		}
	}
	stats := d.Stats()
	d.log(fmt.Sprintf("rollbacks=%d deepest=%d stalls=%d sent=%d received=%d",
		stats.Rollbacks, stats.MaxDepth, stats.Stalls, stats.BytesSent, stats.BytesReceived))
	return nil
}

// Stats is the session's, and zero before there is one: the inspector may ask first.
func (d *Driver[I]) Stats() rollback.Stats {
	if d.Session == nil {
		return rollback.Stats{}
	}
	return d.Session.Stats()
}
