package replica

// Getting in, getting out, and messages.

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// ending waits for a client to end, and returns why.
func (r *rig) ending(p *player) error {
	r.t.Helper()
	r.waitFor("the client's end", func() bool { return p.err != nil })
	equal(r.t, p.Update(r.now(), nil), p.err)
	return p.err
}

// logComings is an option of newRig that notes each Join and Leave.
func logComings(log *[]string) func(*rig) {
	return func(r *rig) {
		join, leave := r.game.Join, r.game.Leave
		r.game.Join = func(w *biota.World, seat int, user string) {
			*log = append(*log, fmt.Sprint("+", user, seat))
			join(w, seat, user)
		}
		r.game.Leave = func(w *biota.World, seat int) {
			*log = append(*log, fmt.Sprint("-", seat))
			leave(w, seat)
		}
	}
}

func TestSeatsAreTakenAndGivenUp(t *testing.T) {
	var comings []string
	var logged bytes.Buffer
	r := newRig(t, logComings(&comings), func(r *rig) { r.config.Seats, r.config.Logger = 3, slog.New(slog.NewTextHandler(&logged, nil)) })
	ann, bob, cat := r.join("ann"), r.join("bob"), r.join("cat")
	late := r.tokenFor("dan")
	wantError(t, r.ending(r.dial(r.game, ClientConfig{Token: late})), ErrFull, "the room is full")

	must(t, bob.Send(note{Text: "bye"}))
	bob.Leave()
	wantError(t, r.ending(bob), ErrClosed, "has left")
	dan := r.dial(r.game, ClientConfig{Token: late}) // a refusal does not spend it
	r.waitFor("a seat", dan.isIn)
	equal(t, dan.seat(), 1)
	equal(t, r.messages[0], Message{1, note{Text: "bye"}})

	must(t, r.server.Send(0, note{Text: "last words"}))
	r.server.Kick(0, "be\x1b[2J nice")
	r.server.Kick(99, "nobody")
	wantError(t, r.ending(ann), ErrKicked, "kicked: be\uFFFD[2J nice")
	equal(t, len(ann.messages), 1)
	wantError(t, r.server.Send(0, note{}), nil, "no client is in seat 0")

	r.net.Cut(cat.addr, "server")
	r.run(4900 * time.Millisecond)
	equal(t, len(r.server.Stats().Clients), 2)
	wantError(t, r.ending(cat), ErrTimeout, "did not hear from it for 5s")

	must(t, r.server.Close())
	wantError(t, r.server.Update(r.now()), ErrClosed, "")
	r.stalled = true
	wantError(t, r.ending(dan), ErrClosed, "the server has stopped")
	equal(t, strings.Join(comings, " "), "+ann0 +bob1 +cat2 -1 +dan1 -0 -2 -1")
	equal(t, r.world().Len(), 0)
	if stats := r.server.Stats(); stats.Joined != 4 || stats.TimedOut != 1 || stats.Refused == 0 || !strings.Contains(logged.String(), `msg="a client joined" room=room seat=1 user=dan`) {
		t.Errorf("it counts %+v, and logs %s", stats, &logged)
	}
}

func TestAKickedClientHasNoMoreSay(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	r.eachFrame = func() { _ = p.Send(note{Text: "spam"}) }
	r.waitFor("a message", func() bool { return len(r.messages) > 0 })
	r.server.Kick(0, "for spam")
	r.messages = nil
	wantError(t, r.ending(p), ErrKicked, "for spam")
	equal(t, len(r.messages), 0)
}

func TestAKickedClientGetsAllOfAReasonOf300Bytes(t *testing.T) {
	var logged bytes.Buffer
	r := newRig(t, func(r *rig) { r.config.Logger = slog.New(slog.NewTextHandler(&logged, nil)) })
	p, reason := r.join("ann"), strings.Repeat("x", 299)+"!"
	r.server.Kick(0, reason+" and more")
	equal(t, r.ending(p).Error(), ErrKicked.Error()+": "+reason)
	equal(t, strings.Contains(logged.String(), `reason="the player was kicked: xxx`), true)
}

func TestEachKindOfRefusalMatchesErrRefusedAndNoOtherKind(t *testing.T) {
	kinds := []error{ErrFull, ErrToken, ErrVersion, ErrKicked, ErrReplaced}
	for i, kind := range kinds {
		wantError(t, kind, ErrRefused, "")
		for j, other := range kinds {
			equal(t, errors.Is(kind, other), i == j)
		}
	}
}

func TestAKickedClientThatMissedItsGoodbyeIsToldAgain(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	r.net.Cut("server", p.addr)
	r.server.Kick(0, "out")
	r.run(time.Second)
	r.net.HealAll()
	wantError(t, r.ending(p), ErrKicked, "out")
}

func TestATokenAdmitsOneClientToOneRoomUntilItExpires(t *testing.T) {
	r := newRig(t)
	short := NewToken(r.config.Secret, "room", "ann", r.now().Add(time.Second))
	text, err := short.MarshalText()
	must(t, err)
	var copied Token
	must(t, copied.UnmarshalText(text))
	p := r.dial(r.game, ClientConfig{Token: copied})
	r.waitFor("a seat", p.isIn)
	wantError(t, r.ending(r.dial(r.game, ClientConfig{Token: short})), ErrToken, "has been used")
	wantError(t, r.ending(r.dial(r.game, ClientConfig{Token: NewToken(r.config.Secret, "room", "bob", r.now())})), ErrToken, "has expired")

	otherRoom := NewToken(r.config.Secret, "another", "bob", r.now().Add(time.Hour))
	relabelled, wrongKey := otherRoom, r.tokenFor("bob")
	relabelled.room = short.room
	wrongKey.key[0]++
	var bad []*player
	for _, token := range []Token{otherRoom, relabelled, wrongKey, NewToken(NewSecret(), "room", "bob", r.now().Add(time.Hour))} {
		bad = append(bad, r.dial(r.game, ClientConfig{Token: token}))
	}
	r.run(9900 * time.Millisecond)
	must(t, bad[0].err)
	for _, b := range bad {
		wantError(t, r.ending(b), ErrTimeout, "within 10s")
	}
	must(t, p.err) // its token has long expired
	equal(t, r.server.Stats().Joined, 1)
}

func TestASpentTokenIsForgottenButStaysSpentIfTheClockGoesBack(t *testing.T) {
	r := newRig(t)
	p := r.join("ann")
	must(t, r.server.Update(r.now().Add(time.Hour)))
	equal(t, len(r.server.room.gate.spent), 0)
	wantError(t, r.ending(r.dial(r.game, ClientConfig{Token: p.token})), ErrToken, "has expired")
}

func TestSecretsAndTokensSurviveAsTextAndNeverPrint(t *testing.T) {
	secret, token := NewSecret(), NewToken(NewSecret(), "room", "ann", epoch)
	secretText, _ := secret.MarshalText()
	tokenText, _ := token.MarshalText()
	var s Secret
	must(t, s.UnmarshalText(secretText))
	equal(t, s, secret)
	wantError(t, s.UnmarshalText(tokenText), nil, "not a secret")
	for _, text := range [][]byte{nil, secretText, tokenText[:len(tokenText)-4], []byte("no base 64")} {
		wantError(t, new(Token).UnmarshalText(text), nil, "not a token")
	}
	equal(t, fmt.Sprintf("%v %v", secret, token), "replica.Secret(hidden) replica.Token(hidden)")
}

func TestASeatedUserWithANewTokenTakesOverTheSeat(t *testing.T) {
	var comings []string
	r := newRig(t, logComings(&comings), func(r *rig) { r.config.Seats = 2 })
	r.join("ann")
	old, fresh := r.join("bob"), r.join("bob")
	wantError(t, r.ending(old), ErrReplaced, "another client has come in under the same name")
	fresh.pad.Walk = 3
	r.run(time.Second)
	fresh.pad.Walk = 0
	r.settle(fresh)
	equal(t, fresh.seat(), 1)
	equal(t, fresh.actor().X > 20, true)
	equal(t, strings.Join(comings, " "), "+ann0 +bob1")
}

func TestAServerThatIsGivenAWorldCallsLeaveForEverySeat(t *testing.T) {
	var comings []string
	r := newRig(t, logComings(&comings))
	p := r.join("ann")
	r.config.World = r.world().Clone()
	r.start()
	equal(t, strings.Join(comings, " "), "+ann0 -0 -1 -2 -3")
	equal(t, r.world().Len(), 0)
	start := r.net.Now()
	wantError(t, r.ending(p), ErrTimeout, "silent for 5s")
	equal(t, (r.net.Now() - start).Round(time.Second), 5*time.Second)
}

func TestAConnectionSurvivesAChangeOfAddress(t *testing.T) {
	r, p, ref := withThing(t)
	p.wire.Transport = r.net.Join("elsewhere")
	ref.Write(r.world()).Name = "B"
	r.run(time.Second)
	equal(t, ref.Read(p.World()).Name, "B")
	equal(t, r.server.Stats().Joined, 1)
}

func TestAnotherBuildIsRefusedWithTheReason(t *testing.T) {
	r := newRig(t)
	stronger := biota.NewCatalog[tool]("Tools")
	stronger.Add("hammer", tool{4})
	larger := newSchema(tools)
	biota.RegisterValue[cell](larger, "Cell")
	type note struct { // with one tag fewer
		Text   string
		At     float32 `biota:"quantize=0.5"`
		Secret string  `biota:"server"`
		Own    string
		About  biota.Ref[thing]
	}
	retagged := newSchemaWith[note](tools)
	for want, change := range map[string]func(*Game[pad]){
		`its game is "other" and ours is "test"`: func(g *Game[pad]) { g.Name = "other" },
		"its game version is 2 and ours is 1":    func(g *Game[pad]) { g.Version = 2 },
		`its catalog "Tools"`:                    func(g *Game[pad]) { g.Schema = newSchema(stronger) },
		"its schema is":                          func(g *Game[pad]) { g.Schema = larger },
		"other server, private or quantize tags": func(g *Game[pad]) { g.Schema = retagged },
	} {
		game := newGame()
		change(&game)
		wantError(t, r.ending(r.dial(game, ClientConfig{Token: r.tokenFor("ann")})), ErrVersion, want)
	}
	c, err := NewClient(Game[bool]{Game: sim.Game[bool]{Name: "test", Version: 1, Schema: schema}}, ClientConfig{Transport: r.net.Join("c"), Server: "server", Token: r.tokenFor("ann")})
	must(t, err)
	r.waitFor("a refusal", func() bool { return c.Update(r.now(), nil) != nil })
	wantError(t, c.Update(r.now(), nil), ErrVersion, "its input type")
	equal(t, r.server.Stats().Joined, 0)
}

func TestABadConfigIsAnErrorThatSaysWhatToDo(t *testing.T) {
	network, other := simnet.New(1), biota.NewSchema()
	foreign, err := biota.NewWorld(other)
	must(t, err)
	for want, change := range map[string]func(*Game[pad], *ServerConfig){
		"0 Seats":            func(_ *Game[pad], c *ServerConfig) { c.Seats = 0 },
		"no Transport":       func(_ *Game[pad], c *ServerConfig) { c.Transport = nil },
		"no Secret":          func(_ *Game[pad], c *ServerConfig) { c.Secret = Secret{} },
		"TickRate of -1":     func(_ *Game[pad], c *ServerConfig) { c.TickRate = -1 },
		"at least 1920":      func(_ *Game[pad], c *ServerConfig) { c.Budget = 1000 },
		"at least two ticks": func(_ *Game[pad], c *ServerConfig) { c.Timeout = 5 },
		"another schema":     func(_ *Game[pad], c *ServerConfig) { c.World = foreign },
		"no Step":            func(g *Game[pad], _ *ServerConfig) { g.Step = nil },
		"RegisterCatalog":    func(g *Game[pad], _ *ServerConfig) { g.Schema = other },
		"panic: in Setup":    func(g *Game[pad], _ *ServerConfig) { g.Setup = func(*biota.World, int) { panic("in Setup") } },
	} {
		game, config := newGame(), ServerConfig{Seats: 1, Transport: network.Join("server"), Secret: NewSecret()}
		change(&game, &config)
		_, err := NewServer(game, config)
		wantError(t, err, nil, want)
	}
	token := func(user int) Token { return NewToken(NewSecret(), "", strings.Repeat("u", user), epoch) }
	for want, config := range map[string]ClientConfig{
		"no Transport":   {Token: token(1)},
		"no Token":       {Transport: network.Join("c")},
		"over 256 bytes": {Transport: network.Join("c"), Token: token(257)},
		"another schema": {Transport: network.Join("c"), Token: token(256), World: foreign},
	} {
		_, err := NewClient(newGame(), config)
		wantError(t, err, nil, want)
	}
}

func TestAPanicEndsItsRoomWithAnErrorAndTellsTheClients(t *testing.T) {
	cause := errors.New("a bug")
	for _, where := range []string{"Step", "Visible", "Join", "Leave"} {
		armed := false
		fail := func(here string) {
			if armed && here == where {
				panic(cause)
			}
		}
		r := newRig(t, func(r *rig) {
			r.game.Step, r.game.Predict = func(*biota.World, []sim.Input[pad]) { fail("Step") }, nil
			r.game.Visible = func(*biota.World, int, *View) { fail("Visible") }
			r.game.Join = func(*biota.World, int, string) { fail("Join") }
			r.game.Leave = func(*biota.World, int) { fail("Leave") }
		})
		p := r.join("ann")
		r.join("bob").Leave()
		r.dial(r.game, ClientConfig{Token: r.tokenFor("cat")})
		armed, r.stalled = true, true
		r.waitFor("the panic", func() bool { return r.server.Update(r.now()) != nil })
		wantError(t, r.server.Update(r.now()), cause, "connect_test.go")
		wantError(t, r.ending(p), ErrClosed, "the server has failed")
		must(t, r.server.Close())
	}
}

func TestMessagesArriveOnceAndInOrderBothWays(t *testing.T) {
	r := newRig(t)
	r.net.SetLink(simnet.Link{Delay: 100 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.25, Duplicate: 0.2})
	p := r.dial(r.game, ClientConfig{Token: r.tokenFor("ann")})
	message := func(i int) note { return note{Text: strings.Repeat("m", i*i*i%9000), At: float32(i)} }
	for i := range 30 {
		must(t, p.Send(message(i))) // before it is in
	}
	r.waitFor("a seat", p.isIn)
	for i := range 30 {
		must(t, r.server.Send(0, message(i)))
	}
	r.run(15 * time.Second)
	if len(r.messages) != 30 || len(p.messages) != 30 {
		t.Fatalf("%d came up and %d down", len(r.messages), len(p.messages))
	}
	for i := range 30 {
		equal(t, r.messages[i], Message{0, message(i)})
		equal[any](t, p.messages[i], message(i))
	}
	wantError(t, p.Send(nil), nil, "given nil")
	wantError(t, p.Send(cell{}), nil, "RegisterValue[replica.cell]")
	wantError(t, r.server.Send(0, note{Text: strings.Repeat("m", 70_000)}), ErrTooLong, "the limit is 65536")
	for range maxUnanswered {
		must(t, r.server.Send(0, note{}))
	}
	wantError(t, r.server.Send(0, note{}), ErrTooFast, "not yet acknowledged")
}

func TestStatsDescribeEachClient(t *testing.T) {
	r, p, _ := withThing(t)
	stats, own := r.server.Stats(), p.Stats()
	seat := stats.Clients[0]
	if seat.User != "ann" || seat.Objects != 5 || seat.RoundTrip < 100*time.Millisecond || seat.RoundTrip > 140*time.Millisecond ||
		(own.RoundTrip-seat.RoundTrip).Abs() > 10*time.Millisecond || own.TickRate != 30 || stats.Ticks != r.world().Tick() {
		t.Errorf("the server counts %+v, and the client %+v", stats, own)
	}
	equal(t, stats.BytesSent+own.BytesSent, r.net.Stats().Bytes)
	equal(t, stats.Dropped, Dropped{})
	_, err := r.server.SeenBy(1)
	wantError(t, err, nil, "no client is in seat 1")
}
