package play

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/ws"
)

// host runs a headless host, and returns its invite.
func host(t *testing.T, g Game[uint8], args string) (string, <-chan result) {
	t.Helper()
	out, stdout := io.Pipe()
	lines, done := bufio.NewReader(out), make(chan result, 1)
	var stderr strings.Builder
	var code int
	go func() {
		defer stdout.Close()
		code = Main(g, strings.Fields("-host "+args), stdout, &stderr)
	}()
	first, _ := lines.ReadString('\n')
	invite, ok := strings.CutPrefix(strings.TrimSpace(first), "invite=")
	if !ok {
		t.Fatalf("the host printed %q", first)
	}
	go func() {
		rest, _ := io.ReadAll(lines)
		done <- result{code, string(rest), stderr.String()}
	}()
	return invite, done
}

// countedConn stands for a direct path.
type countedConn struct {
	*ws.Conn
	sent *int
}

func (c countedConn) Send(to transport.Addr, packet []byte) error {
	*c.sent++
	return c.Conn.Send(to, packet)
}

func direct(sent *int) Game[uint8] {
	g := tally(nil)
	g.Online = Rollback[uint8]{Direct: func(relay *ws.Conn) (Conn, error) { return countedConn{relay, sent}, nil }}
	return g
}

func TestHeadlessCopiesMeetByALinkAtARelay(t *testing.T) {
	t.Parallel()
	var sentByHost, sentByGuest int
	relay, _, _ := strings.Cut(room(t), " -room")
	invite, first := host(t, direct(&sentByHost), relay+" -players 2 -ticks 60 -page https://example.com/tally/")
	if !strings.HasPrefix(invite, "https://example.com/tally/#biota") {
		t.Errorf("the invite is %s", invite)
	}
	second := run(direct(&sentByGuest), "-relay-only -ticks 60 -join '"+invite+"'")
	agree(t, 60, <-first, <-second)
	if sentByHost == 0 || sentByGuest > 0 {
		t.Errorf("Direct carried %d packets, and %d under -relay-only", sentByHost, sentByGuest)
	}
}

func TestTwoStartAGameOfFourAndOthersComeLater(t *testing.T) {
	t.Parallel()
	g, underWay := tallyUntil(10)
	invite, first := host(t, g, "-listen 127.0.0.1:0 -wait 2 -ticks 300")
	args := "-listen 127.0.0.1:0 -ticks 300 -join " + invite
	second := run(tally(nil), args+" -name Bob -loss 0.1")
	select {
	case <-underWay:
	case r := <-first:
		t.Fatalf("the match never began: %v", r)
	}
	third, spectator := run(tally(nil), args+" -name Cy"), run(tally(nil), args+" -spectate")
	r := <-first
	agree(t, 300, r, <-second, <-third, <-spectator)
	if !strings.Contains(r.stderr, "Cy joined") || !strings.Contains(r.stderr, "player 2 joined") {
		t.Errorf("the latecomer took no seat: %v", r)
	}
}

// friends are sessions as windows would run them, on a made-up clock.
type friends struct {
	t        *testing.T
	game     Game[uint8]
	sessions []*Session[uint8]
	now      time.Time
}

func (f *friends) add(o Options) *Session[uint8] {
	f.t.Helper()
	if o.Network.Host = f.sessions == nil; !o.Network.Host {
		o.Network.Join = f.sessions[0].Lobby().Link()
	}
	o.Network.Listen, o.Stdout, o.Stderr = "127.0.0.1:0", io.Discard, io.Discard
	s, err := Open(f.game, o)
	if err != nil {
		f.t.Fatal(err)
	}
	f.sessions = append(f.sessions, s)
	return s
}

func (f *friends) until(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if f.now = f.now.Add(10 * time.Millisecond); time.Now().After(deadline) {
			f.t.Fatalf("it never came to this: %s", what)
		}
		for _, s := range f.sessions {
			if err := s.Update(f.now, func(int) uint8 { return 0 }, nil); err != nil {
				f.t.Fatal(err)
			}
		}
	}
}

// close closes the sessions together, since each waits for the others.
func (f *friends) close() []error {
	errs := make([]error, len(f.sessions))
	var closing sync.WaitGroup
	for i, s := range f.sessions {
		closing.Go(func() { errs[i] = s.Close(nil) })
	}
	closing.Wait()
	return errs
}

func TestMatchHasTheMenusAnswersEndsAndHasARematch(t *testing.T) {
	t.Parallel()
	type settings struct{ Laps int }
	var setUp [][]int
	f := friends{t: t, game: tally(nil), now: time.Unix(1, 0)}
	menu := Menu[settings, int]{
		Settings: []Field[settings]{Pick("Laps", func(s *settings) *int { return &s.Laps }, 3, 7)},
		Choice:   []Field[int]{Pick("Car", func(c *int) *int { return c }, 10, 20)},
		Setup:    func(_ *biota.World, s settings, cars []int) { setUp = append(setUp, append(cars, s.Laps)) },
	}
	f.game.Online = Rollback[uint8]{Menu: menu, Over: func(w *biota.World) bool { return w.Tick() == 30 }}
	file := filepath.Join(t.TempDir(), "match.replay")
	ann := f.add(Options{Players: 3, Record: file, Network: Network{Name: "Ann"}})
	bob := f.add(Options{Network: Network{Name: "Bob"}})
	world := bob.World()
	// Ann's is no value of the menu's.
	if err := errors.Join(ann.Lobby().SetChoice(Answers{200}), bob.Lobby().SetChoice(Answers{1})); err != nil {
		t.Fatal(err)
	}
	f.until("Bob is in", func() bool { return len(bob.Lobby().Members()) == 2 })
	if !bob.Status().Empty || bob.Match() != nil {
		t.Errorf("before any match the status is %+v", bob.Status())
	}

	for round, want := range [][]int{{10, 20, 10, 3}, {10, 20, 10, 7}} {
		setUp = nil
		if err := errors.Join(ann.Lobby().SetSettings(Answers{uint8(round)}), ann.Lobby().StartNext()); err != nil {
			t.Fatal(err)
		}
		f.until("the match runs", func() bool { return bob.Match() != nil && bob.Status().Waiting == "" })
		if status := bob.Status(); !slices.Equal(status.Local, []int{1}) || !slices.Equal(status.Names, []string{"Ann", "Bob", ""}) || world.Tick() > 30 {
			t.Errorf("at tick %d the status is %+v", world.Tick(), status)
		}
		f.until("both are back", func() bool { return ann.Match() == nil && bob.Match() == nil })
		if len(setUp) != 2 || !slices.Equal(setUp[0], want) || !slices.Equal(setUp[1], want) || ann.World().Tick() <= 30 {
			t.Errorf("the worlds were set up with %v, want %v, and ended at tick %d", setUp, want, ann.World().Tick())
		}
	}
	if err := errors.Join(f.close()...); err != nil || bob.World() != world {
		t.Fatalf("got %v, or another world", err)
	}
	for _, name := range []string{file, strings.TrimSuffix(file, ".replay") + "-2.replay"} {
		if r := <-run(tally(nil), "-replay "+name); r.code != 0 || strings.HasPrefix(r.lastLine(), "tick=0 ") {
			t.Errorf("%s: %v", name, r)
		}
	}
}

func TestMatchThatNeverBeganLeavesItsReplayToTheNext(t *testing.T) {
	t.Parallel()
	f, file := friends{t: t, game: tally(nil), now: time.Unix(1, 0)}, filepath.Join(t.TempDir(), "match.replay")
	ann, bob := f.add(Options{Record: file}), f.add(Options{})
	f.until("Bob is in", func() bool { return len(bob.Lobby().Members()) == 2 })
	f.sessions = f.sessions[:1] // Bob never hears of the start
	if err := ann.Lobby().StartNext(); err != nil {
		t.Fatal(err)
	}
	f.until("Ann waits for Bob", func() bool { return ann.Match() != nil })
	if err := bob.Close(nil); err != nil {
		t.Fatal(err)
	}
	f.until("the lobby has started again without him", func() bool { return ann.World().Tick() > 5 })
	if err := f.close()[0]; err != nil {
		t.Fatal(err)
	}
	if files, _ := filepath.Glob(filepath.Join(filepath.Dir(file), "*")); !slices.Equal(files, []string{file}) {
		t.Errorf("it wrote %v", files)
	}
}

func TestRematchOverwritesNoFileAndOutlivesAFailedRecording(t *testing.T) {
	t.Parallel()
	f, dir := friends{t: t, game: tally(nil), now: time.Unix(1, 0)}, t.TempDir()
	older := filepath.Join(dir, "match-2")
	ann := f.add(Options{Record: filepath.Join(dir, "match")})
	playMatch := func(before error) {
		t.Helper()
		last := ann.Match()
		if err := errors.Join(before, ann.Lobby().StartNext()); err != nil {
			t.Fatal(err)
		}
		f.until("another match runs", func() bool { return ann.Match() != last && ann.World().Tick() > 5 })
	}
	playMatch(os.WriteFile(older, []byte("last night"), 0o666))
	playMatch(nil)
	if text, _ := os.ReadFile(older); string(text) != "last night" || !exists(filepath.Join(dir, "match-3")) {
		t.Errorf("match-2 holds %d bytes, or there is no match-3", len(text))
	}
	playMatch(os.RemoveAll(dir))
	if fault, err := ann.Status().Fault, f.close()[0]; !errors.Is(fault, os.ErrNotExist) || !errors.Is(err, fault) {
		t.Errorf("the fault is %v, and the run ended with %v", fault, err)
	}
}

func TestNamelessPlayerGoesByTheMachinesName(t *testing.T) {
	f := friends{t: t, game: tally(nil)}
	if got, want := f.add(Options{}).Lobby().Self().Name, usualName(machineID()); got != want {
		t.Errorf("the host is called %q, want %q", got, want)
	}
	if err := f.close()[0]; err != nil {
		t.Error(err)
	}
	names := map[string]bool{}
	for letter := 'a'; letter <= 'z'; letter++ {
		names[usualName("laptop/home/"+string(letter))] = true
	}
	if len(names) < 25 {
		t.Errorf("26 machines have %d names", len(names))
	}
}

func TestGameForManyGetsAsManySeatsAsAMatchTakes(t *testing.T) {
	f := friends{t: t, game: tally(nil)}
	f.game.MaxPlayers = 12
	if seats, err := f.add(Options{}).Lobby().Players(), f.close()[0]; seats != 8 || err != nil {
		t.Errorf("the lobby has %d seats (%v)", seats, err)
	}
	if r := <-run(f.game, "-host -players 9"); r.code != 2 || !strings.Contains(r.stderr, "-players is 9") {
		t.Error(r)
	}
}

func TestGuestWhoIsOutStaysToReadWhy(t *testing.T) {
	t.Parallel()
	f := friends{t: t, game: tally(nil), now: time.Unix(1, 0)}
	ann, bob := f.add(Options{Players: 2}), f.add(Options{})
	f.until("Bob is in", func() bool { return len(bob.Lobby().Members()) == 2 })
	cy := f.add(Options{Save: filepath.Join(t.TempDir(), "save")})
	f.until("Cy is refused", func() bool { return cy.Lobby().Err() != nil })
	if status := cy.Status(); status.Done || !strings.Contains(status.Waiting, "full") {
		t.Errorf("Cy's status is %+v", status)
	}

	if err := ann.Lobby().StartNext(); err != nil {
		t.Fatal(err)
	}
	f.until("the match runs", func() bool { return bob.World().Tick() > 5 })
	if err := ann.Lobby().Kick(bob.Lobby().Self().ID); err != nil {
		t.Fatal(err)
	}
	f.until("Bob is out of the match", func() bool { return bob.Match() == nil })
	if !errors.Is(bob.Lobby().Err(), lobby.ErrKicked) {
		t.Errorf("Bob got %v", bob.Lobby().Err())
	}
	if err := f.close()[2]; !errors.Is(err, lobby.ErrFull) || !strings.Contains(err.Error(), "nothing was saved") {
		t.Errorf("Cy's run ended with %v", err)
	}
}

func TestMatchOutlivesItsHostsLobby(t *testing.T) {
	t.Parallel()
	invite, first := host(t, tally(nil), "-listen 127.0.0.1:0 -players 2 -ticks 20")
	second := run(tally(nil), "-listen 127.0.0.1:0 -ticks 70 -join "+invite)
	agree(t, 20, <-first)
	agree(t, 70, <-second)
}

func TestBadLobbyFlagsSayWhatToDo(t *testing.T) {
	invite := lobby.NewInvite("127.0.0.1:9").String()
	for args, want := range map[string]string{
		"-host -join " + invite:           "leave out -host or -join",
		"-host -key k":                    "leave out -key",
		"-host -wait 5":                   "give from 1 to 4",
		"-host -room r":                   "only a relay has rooms",
		"-host -relay ws://r -listen :1":  "one or the other",
		"-host -replay a":                 "a replay plays offline",
		"-host -page https://example.com": "leave out -page, or use -relay",
		"-host -relay-only":               "see your IP address",
		"-relay-only -join " + invite:     "ask the host to use -relay",
		"-relay-only -listen 127.0.0.1:0 -peers 127.0.0.1:9 -key k": "see your IP address",
		invite:                            "an invite with -join",
		"-host -loss 2":                   "-loss is 2",
		"-wait 2":                         "-wait is for a lobby",
		"-join=":                          "has no invite",
		"-join hello":                     "mistyped",
		"-join " + invite[:30]:            "cut short",
		"-join " + invite + " -players 3": "the host decides that: leave out -players",

		"-host -listen 127.0.0.1:0 -record " + t.TempDir(): "-record: ",
	} {
		if r := <-run(direct(nil), args); r.code != 2 || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %v\nwant exit 2 and %q", args, r, want)
		}
	}
	g := tally(nil)
	g.Online = Rollback[uint8]{Menu: Menu[int, int]{Choice: []Field[int]{Pick[int, int]("Car", nil)}, Setup: func(*biota.World, int, []int) {}}}
	if _, err := Open(g, Options{}); err == nil || !strings.Contains(err.Error(), `"Car"`) {
		t.Errorf("a field with no values gave %v", err)
	}
}

func TestInviteHoldsTheAddressesThatGuestsCanReach(t *testing.T) {
	var own []net.Addr
	for _, text := range []string{"127.0.0.1/8", "fe80::1/64", "2001:db8::7/64", "192.168.1.5/24"} {
		ip, network, _ := net.ParseCIDR(text)
		own = append(own, &net.IPNet{IP: ip, Mask: network.Mask})
	}
	for _, c := range []struct {
		socket string
		own    []net.Addr
		want   []transport.Addr
	}{
		{"[::]:7", own, []transport.Addr{"192.168.1.5:7", "[2001:db8::7]:7"}},
		{"[::]:7", own[:2], []transport.Addr{"127.0.0.1:7"}},
		{"127.0.0.1:7", own, []transport.Addr{"127.0.0.1:7"}},
	} {
		if got := reachableAt(netip.MustParseAddrPort(c.socket), c.own); !slices.Equal(got, c.want) {
			t.Errorf("%s among %v is at %v, want %v", c.socket, c.own, got, c.want)
		}
	}
}
