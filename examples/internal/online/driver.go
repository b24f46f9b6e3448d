package online

import (
	"errors"
	"fmt"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/rollback"
)

const (
	// window covers a round trip of 300 ms with some loss.
	window = 12

	// patience is how long a bot that has lost the match waits for it to return.
	patience = 5 * time.Second
)

// Driver is a [play.Driver] for one machine's part in a match.
type Driver[I comparable] struct {
	*rollback.Session[I]

	// Player is the seat at this machine, or -1 for a spectator.
	Player int

	name    string
	options play.Options
	link    *link

	reported  uint64    // the last tick that Update told of
	inTouchAt time.Time // when the session last was not cut off
	quit      bool
	failed    bool
}

// Connect is for [play.Game.Connect]. It returns nil if f asks for no network.
func Connect[I comparable](f *Flags, g play.Game[I], w *biota.World, o play.Options) (play.Driver[I], error) {
	if !f.online() {
		return nil, f.checkOffline()
	}
	players := f.players(o)
	err := f.check(o, players, g.MaxPlayers)
	if err == nil && players != o.Players {
		w, err = g.Rules.NewWorld(players, biota.Seed(o.Seed))
	}
	if err != nil {
		return nil, err
	}

	d := &Driver[I]{Player: -1, name: g.Rules.Name, options: o, reported: w.Tick()}
	if d.link, err = f.dial(players, o.Seed); err != nil {
		return nil, err
	}
	match := rollback.Match{Players: players, Transport: d.link, Peers: d.link.peers, Key: rollback.NewKey(f.key)}
	if !f.spectate {
		d.Player, match.Local = f.player, []int{f.player}
	}
	opts := []rollback.Option{rollback.World(w), rollback.TickRate(play.TickRate), rollback.Window(window), rollback.StopAt(o.Ticks)}
	if !o.Headless {
		opts = append(opts, rollback.ConnectTimeout(0)) // a person can close the window
	}
	if d.Session, err = rollback.New(g.Rules, match, opts...); err != nil {
		return nil, errors.Join(err, d.link.close())
	}
	return d, nil
}

// Update implements [play.Driver]. The world's own events know nothing of
// rollbacks, so a view takes them from [rollback.Events].
func (d *Driver[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	if err := d.Session.Update(now, input); err != nil {
		d.failed = true
		return d.explain(err)
	}
	for _, notice := range d.Notices() {
		d.log(notice)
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
	stem := fmt.Sprintf("%s-desync-%d-%s", d.name, desync.Tick, who)
	ours, theirs := stem+"-ours.biota", stem+"-theirs.biota"
	if failure := desync.WriteSaves(ours, theirs); failure != nil {
		return play.Finding(errors.Join(err, failure))
	}
	return play.Finding(fmt.Errorf("%w\nboth worlds are saved: compare them with `biota diff %s %s`", err, ours, theirs))
}

func (d *Driver[I]) log(news any) { fmt.Fprintf(d.options.Stderr, "%s: %v\n", d.name, news) }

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
	return d.quit || d.State() == rollback.Ended || d.World().Tick() == stop && d.Confirmed() >= stop
}

// Close implements [play.Driver]. It stays until the others have heard the goodbye
// and hold the last inputs, without which they could not confirm the last tick.
func (d *Driver[I]) Close() error {
	stats := d.Stats()
	d.log(fmt.Sprintf("rollbacks=%d deepest=%d stalls=%d sent=%d received=%d",
		stats.Rollbacks, stats.MaxDepth, stats.Stalls, stats.BytesSent, stats.BytesReceived))

	var err error
	d.Leave()
	for !d.failed && err == nil && d.State() != rollback.Ended {
		time.Sleep(2 * time.Millisecond)
		if err = d.Session.Update(time.Now(), func(int) (idle I) { return idle }); err != nil {
			err = d.explain(err)
		}
	}
	return errors.Join(err, d.link.close())
}
