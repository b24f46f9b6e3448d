// Package remote is the driver of package play for a game that runs on a server of package replica.
// The game's loop, drawing and sound stay as they are. The driver connects, tells the player how
// that stands, and connects again when the server is lost.
//
// Return a [Driver] from [play.Game.Connect]. A game that does not import this package compiles
// none of replica.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// Connection is one way into a server.
type Connection struct {
	Conn   play.Conn      // the driver closes it
	Server transport.Addr // on Conn
	Token  replica.Token
}

// DialFunc gets a new token from the game's backend, and opens a connection. It is called for each
// attempt, on a goroutine of its own, and must return when ctx ends. The connection must outlast
// ctx. The player is shown an error, and another attempt follows unless it is from [Refuse].
type DialFunc func(ctx context.Context) (Connection, error)

// Refuse returns the error with which a [DialFunc] says that trying again is of no use, as for a wrong
// password. It matches [replica.ErrRefused].
func Refuse(reason string) error { return refusal(reason) }

type refusal string

func (r refusal) Error() string { return replica.ErrRefused.Error() + ": " + string(r) }
func (r refusal) Unwrap() error { return replica.ErrRefused }

// Driver is a [play.Driver] whose world is what a server shows one seat.
//
// Its events are those that the game's Predict emits, which are never Confirmed, and the server's
// messages, which are. A refusal stays in the Status for the player to read. A headless run
// prints why it waits, and ends on a refusal.
//
// Options.StopAt counts the ticks that this player has played, since a server's world may be of any age.
type Driver[I comparable] struct {
	game    replica.Game[I]
	world   *biota.World
	options play.Options

	dialer dialer
	client *replica.Client[I] // nil between connections
	notice notice             // why the player waits, if they do
	local  []int              // the seat, while the client is in
	shown  bool               // the world holds a state of the server's

	refusal error // of a player who never got in, for Close to return

	played uint64
	events []play.Event
}

// New returns a driver that starts to dial in its first Update. w and o are those that
// [play.Game.Connect] was given, and w is Reset for each connection. Of o.Network it applies
// the Latency and the Loss.
func New[I comparable](game replica.Game[I], w *biota.World, o play.Options, dial DialFunc) (*Driver[I], error) {
	if o.Load != "" || o.Save != "" || o.Record != "" {
		return nil, errors.New("the server keeps this game, and a client has only a part of it: leave out -load, -save and -record")
	}
	if dial == nil {
		return nil, errors.New("remote: New was given no DialFunc: give it a function that gets a token and a connection")
	}
	o.Stderr = cmp.Or[io.Writer](o.Stderr, os.Stderr)
	faults := simnet.Link{Delay: o.Network.Latency, Loss: o.Network.Loss}
	if faults.Delay < 0 || !(faults.Loss >= 0 && faults.Loss < 1) {
		return nil, fmt.Errorf("-latency is %v and -loss %v: give a delay such as 60ms, and a share from 0 to below 1", faults.Delay, faults.Loss)
	}
	return &Driver[I]{game: game, world: w, options: o, dialer: dialer{dial: dial, faults: faults, seed: *cmp.Or(o.Seed, new(uint64))}, notice: connecting}, nil
}

// Client returns the client that is in, for its Drawn, Send and Stats, or nil. Ask in each frame,
// since an Update can replace it. Do not update it.
func (d *Driver[I]) Client() *replica.Client[I] {
	if d.local == nil {
		return nil
	}
	return d.client
}

// World implements [play.Driver].
func (d *Driver[I]) World() *biota.World { return d.world }

// Update implements [play.Driver]. It never waits for the network.
func (d *Driver[I]) Update(now time.Time, input func(player int) I, ticked func()) error {
	before := d.notice
	err := d.update(now, input, ticked)
	if o := d.options; err == nil && o.Headless && d.notice != before && d.local == nil {
		fmt.Fprintf(o.Stderr, "%s: %s\n", d.notice.heading, d.notice.text)
	}
	return err
}

func (d *Driver[I]) update(now time.Time, input func(player int) I, ticked func()) error {
	d.dialer.now = now
	clear(d.events)
	if d.events = d.events[:0]; d.client == nil {
		if err := d.connect(); err != nil || d.client == nil {
			return err
		}
	}
	tick := d.world.Tick()
	err := d.client.Update(now, func() I {
		d.noteSeat()
		d.played++
		return input(d.local[0])
	})
	for value := range replica.Events[any](d.client) {
		d.events = append(d.events, play.Event{Value: value, New: true})
	}
	for _, m := range d.client.Messages() {
		d.events = append(d.events, play.Event{Value: m.Value, New: true, Confirmed: true})
	}
	if err != nil {
		return d.lose(err)
	}
	if d.noteSeat(); d.local != nil && d.world.Tick() != tick {
		ticked()
	}
	return nil
}

// connect makes a client, if the dialer has a link by now.
func (d *Driver[I]) connect() error {
	link, err := d.dialer.poll()
	switch {
	case errors.Is(err, replica.ErrRefused):
		return d.refuse(err)
	case err != nil:
		d.notice = d.notice.failed(err)
	case link != nil:
		d.shown = false
		d.client, err = replica.NewClient(d.game, replica.ClientConfig{Transport: link, Server: link.Server, Token: link.Token, World: d.world})
		return err
	}
	return nil
}

func (d *Driver[I]) noteSeat() {
	if seat, in := d.client.Seat(); in && d.local == nil {
		d.local, d.shown, d.notice = []int{seat}, true, notice{}
		d.dialer.succeeded()
	}
}

// lose ends a connection, and returns the error that ends the run, if any does.
func (d *Driver[I]) lose(err error) error {
	wasIn := d.local != nil
	d.client, d.local = nil, nil
	d.dialer.hangUp()
	switch {
	case errors.Is(err, replica.ErrRefused):
		return d.refuse(err)
	case errors.Is(err, replica.ErrClosed):
		d.notice = stopped
	case errors.Is(err, replica.ErrTimeout) && wasIn:
		d.notice = lost
	case errors.Is(err, replica.ErrTimeout):
		d.notice = d.notice.failed(errNoAnswer)
	default:
		return err
	}
	return nil
}

// refuse makes no more attempts. Two clients of one user would take the seat from each other for ever.
func (d *Driver[I]) refuse(err error) error {
	d.dialer.stopped, d.notice = true, refused(err)
	if d.options.Headless {
		return err
	}
	if d.played == 0 {
		d.refusal = err
	}
	return nil
}

// Events implements [play.Driver].
func (d *Driver[I]) Events() []play.Event { return d.events }

// Draw implements [play.Driver]. Once the server is lost, it shows the last state, until the
// DialFunc has made a new connection.
func (d *Driver[I]) Draw(now time.Time, draw func()) {
	if d.client != nil {
		d.client.Draw(now, draw)
	} else {
		d.world.Interpolate(biota.Snapshot{}, 1, draw)
	}
}

// Status implements [play.Driver].
func (d *Driver[I]) Status() play.Status {
	stopAt := d.options.StopAt
	return play.Status{
		Local: d.local, Heading: d.notice.heading, Waiting: d.notice.text, Empty: !d.shown, Partial: true,
		Done: stopAt != nil && d.played >= *stopAt,
	}
}

// Close implements [play.Driver]. It gives up the seat. If a refusal kept the player from
// playing at all, it returns that, unless Update has.
func (d *Driver[I]) Close() error {
	if d.client != nil {
		d.client.Leave()
	}
	d.client, d.local = nil, nil
	return errors.Join(d.refusal, d.dialer.close())
}
