package replica

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

const (
	frameTime = time.Second/60 + 1
	tickTime  = 2 * frameTime
	everyone  = ^uint64(0)
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantError(t testing.TB, err, kind error, text string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %v with %q", err, kind, text)
	}
}

func pointerTo(v any) unsafe.Pointer { return reflect.ValueOf(v).UnsafePointer() }

// rig is a server and its clients on a simulated network.
type rig struct {
	t       testing.TB
	net     *simnet.Network
	game    Game[pad]
	config  ServerConfig
	server  *Server[pad]
	wire    *tap // the server's transport
	players []*player
	frame   time.Duration

	stalled   bool   // the server's Update is not called
	eachFrame func() // runs after all Updates
	inputs    [][]sim.Input[pad]
	messages  []Message
}

type player struct {
	*Client[pad]
	wire     *tap
	addr     transport.Addr
	token    Token
	pad      pad
	serial   uint32
	err      error
	every    time.Duration // the least time between Updates
	speed    float64       // of its clock
	updated  time.Duration
	messages []any
	changes  []biota.Change
}

// tap is a transport whose packets a test can see and drop.
type tap struct {
	transport.Transport
	onSend func(to transport.Addr, packet []byte) (pass bool)
}

func (t *tap) Send(to transport.Addr, packet []byte) error {
	if t.onSend != nil && !t.onSend(to, packet) {
		return nil
	}
	return t.Transport.Send(to, packet)
}

// newRig returns a server of four seats, 50 ms from its clients. change may alter its game and config.
func newRig(t testing.TB, change ...func(*rig)) *rig {
	r := &rig{t: t, net: simnet.New(1), game: newGame(), frame: frameTime}
	r.net.SetLink(simnet.Link{Delay: 50 * time.Millisecond})
	r.config = ServerConfig{Seats: 4, Secret: NewSecret(), Room: "room"}
	for _, f := range change {
		f(r)
	}
	r.start()
	return r
}

func (r *rig) start() {
	r.wire = &tap{Transport: r.net.Join("server")}
	config := r.config
	config.Transport = r.wire
	var err error
	r.server, err = NewServer(r.game, config)
	must(r.t, err)
}

// recordInputs is an option of newRig.
func recordInputs(r *rig) {
	step := r.game.Step
	r.game.Step = func(w *biota.World, inputs []sim.Input[pad]) {
		r.inputs = append(r.inputs, append([]sim.Input[pad](nil), inputs...))
		step(w, inputs)
	}
}

func (r *rig) now() time.Time      { return epoch.Add(r.net.Now()) }
func (r *rig) world() *biota.World { return r.server.World() }

func (r *rig) tokenFor(user string) Token {
	return NewToken(r.config.Secret, r.config.Room, user, r.now().Add(time.Minute))
}

// dial adds a client that has yet to get in.
func (r *rig) dial(game Game[pad], config ClientConfig) *player {
	addr := transport.Addr(fmt.Sprint("client", len(r.players)))
	p := &player{wire: &tap{Transport: r.net.Join(addr)}, addr: addr, token: config.Token, speed: 1}
	config.Transport, config.Server = p.wire, "server"
	var err error
	p.Client, err = NewClient(game, config)
	must(r.t, err)
	r.players = append(r.players, p)
	return p
}

// join adds a client, and waits until it is in.
func (r *rig) join(user string) *player {
	r.t.Helper()
	p := r.dial(r.game, ClientConfig{Token: r.tokenFor(user)})
	r.waitFor("a seat", p.isIn)
	return p
}

func (p *player) isIn() bool {
	_, ok := p.Seat()
	return ok && p.err == nil
}

func (p *player) seat() int {
	seat, _ := p.Seat()
	return seat
}

func (p *player) actor() *actor { return playerIn(p.World(), p.seat()).Read(p.World()) }

func (p *player) input() pad {
	p.serial++
	in := p.pad
	in.Serial, p.pad.Fire = p.serial, false
	return in
}

func (p *player) clock(at time.Duration) time.Time {
	return epoch.Add(time.Duration(float64(at) * p.speed))
}

func (r *rig) step() {
	r.net.Advance(r.frame)
	if !r.stalled {
		must(r.t, r.server.Update(r.now()))
		r.messages = append(r.messages, r.server.Messages()...)
	}
	for _, p := range r.players {
		if now := r.net.Now(); p.err == nil && now-p.updated >= p.every {
			p.err, p.updated = p.Update(p.clock(now), p.input), now
			p.changes = append(p.changes, p.Changes()...)
			for _, m := range p.Messages() {
				p.messages = append(p.messages, m.Value)
			}
		}
	}
	if r.eachFrame != nil {
		r.eachFrame()
	}
}

func (r *rig) run(d time.Duration) {
	for end := r.net.Now() + d; r.net.Now() < end; {
		r.step()
	}
}

// tick runs frames until the server has run a tick.
func (r *rig) tick() {
	for before := r.world().Tick(); r.world().Tick() == before; {
		r.step()
	}
}

func (r *rig) waitFor(what string, done func() bool) {
	r.t.Helper()
	for end := r.net.Now() + time.Minute; !done(); r.step() {
		if r.net.Now() > end {
			r.t.Fatalf("a minute went by without %s", what)
		}
	}
}

// settle waits until a client holds its view, and sees that it keeps to that.
func (r *rig) settle(p *player) {
	r.t.Helper()
	for end := r.net.Now() + time.Minute; r.net.Now() < end && differenceFromView(r.world(), p.seat(), p.World()) != ""; {
		r.run(100 * time.Millisecond)
	}
	r.run(time.Second)
	must(r.t, p.err)
	if found := differenceFromView(r.world(), p.seat(), p.World()); found != "" {
		r.t.Fatalf("the client does not hold its view: %s", found)
	}
}

// connectionOf returns the server's end of a client that is in.
func (r *rig) connectionOf(p *player) *connection {
	return r.server.room.seats.byID[p.core.uplink.connection]
}

// watch opens each later packet from the server to a client, which is dropped unless see returns true.
func (r *rig) watch(p *player, see func(s *wire.State, body []byte) bool) {
	c := r.connectionOf(p)
	channel := newChannel(&p.token.key, c.clientNonce, c.serverNonce, clientEnd)
	r.wire.onSend = func(to transport.Addr, packet []byte) bool {
		if to != p.addr || packet[0] == seal.KindHello {
			return true
		}
		body, _, err := channel.Open(nil, packet)
		must(r.t, err)
		var s wire.State
		must(r.t, s.Decode(body))
		return see(&s, body)
	}
}

// bytesTo returns how many bytes the server sends to a client while f runs.
func (r *rig) bytesTo(p *player, f func()) int {
	before := r.connectionOf(p).bytesSent
	f()
	return int(r.connectionOf(p).bytesSent - before)
}

// sendAs sends the server any body under a client's seal.
func (p *player) sendAs(body []byte) {
	u := &p.core.uplink
	_ = p.wire.Send("server", append(wire.AppendPrefix(nil, u.token.room, u.connection), u.channel.Seal(nil, body)...))
}

// sendTo sends a client any body under the server's seal.
func (r *rig) sendTo(p *player, body []byte) {
	_ = r.wire.Transport.Send(p.addr, r.connectionOf(p).channel.Seal(nil, body))
}
