package remote_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/remote"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

const frame = time.Second / 30

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a session and its server, on a simulated network and clock.
type rig struct {
	*testing.T
	*play.Session[bool]
	net    *simnet.Network
	secret replica.Secret
	server *replica.Server[bool] // nil while it is down

	dialErr error
	dials   int
	stderr  strings.Builder

	closeErr error // what Close is to return
}

func test(t *testing.T, o play.Options, body func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, net: simnet.New(1), secret: replica.NewSecret()}
		r.net.SetLink(simnet.Link{Delay: frame})
		r.startServer()
		o.Stderr = &r.stderr
		var err error
		r.Session, err = play.Open(play.Game[bool]{Rules: game.Game, Connect: func(w *biota.World, o play.Options) (play.Driver[bool], error) {
			return remote.New(game, w, o, r.dial)
		}}, o)
		must(t, err)
		body(r)
		if err := r.Close(nil); !errors.Is(err, r.closeErr) {
			t.Errorf("Close returned %v, want %v", err, r.closeErr)
		}
	})
}

func (r *rig) startServer() {
	var err error
	r.server, err = replica.NewServer(game, replica.ServerConfig{Seats: 2, Transport: r.net.Join("server"), Secret: r.secret})
	must(r.T, err)
}

func (r *rig) dial(context.Context) (remote.Connection, error) {
	if r.dials++; r.dialErr != nil {
		return remote.Connection{}, r.dialErr
	}
	token := replica.NewToken(r.secret, "", "ann", time.Now().Add(time.Minute))
	return remote.Connection{Conn: r.net.Join(transport.Addr(fmt.Sprint("ann", r.dials))), Server: "server", Token: token}, nil
}

// run updates the server in each frame, and the session in one of every few.
func (r *rig) run(d time.Duration, every int, each func()) error {
	for i := 1; i <= int(d/frame); i++ {
		time.Sleep(frame)
		if r.net.Advance(frame); r.server != nil {
			must(r.T, r.server.Update(time.Now()))
		}
		if i%every != 0 {
			continue
		}
		if err := r.Update(time.Now(), func(int) bool { return true }, nil); err != nil {
			return err
		}
		if synctest.Wait(); each != nil {
			each()
		}
	}
	return nil
}

// expect runs for a while, and then checks the heading and a part of the text.
func (r *rig) expect(d time.Duration, heading, text string) {
	r.Helper()
	must(r.T, r.run(d, 1, nil))
	s := r.Status()
	if playing := heading == ""; s.Heading != heading || !strings.Contains(s.Waiting, text) || playing != (s.Waiting == "") || playing != (len(s.Local) == 1) || playing && s.Empty {
		r.Fatalf("the status is %+v, want %q and %q", s, heading, text)
	}
}

func TestPredictedEventsAndMessagesAreEvents(t *testing.T) {
	test(t, play.Options{StopAt: new(uint64(45))}, func(r *rig) {
		if r.expect(frame, "Connecting", "seat"); !r.Status().Empty {
			r.Error("there is something to draw before the first state")
		}
		r.expect(time.Second, "", "")
		must(r.T, r.server.Send(0, Greeting{"hello"}))
		done, steps, confirmed := r.Status().Done, 0, []any(nil)
		must(r.T, r.run(time.Second, 1, func() {
			steps += len(slices.Collect(play.Events[Stepped](r)))
			confirmed = slices.AppendSeq(confirmed, play.ConfirmedEvents[any](r))
		}))
		if steps < 27 || steps > 33 || !slices.Equal(confirmed, []any{Greeting{"hello"}}) || done || !r.Status().Done {
			r.Errorf("in 30 ticks there were %d steps and %v; done went from %v to %v", steps, confirmed, done, r.Status().Done)
		}
	})
}

func TestItComesBackAfterTheServerIsLostOrStopped(t *testing.T) {
	test(t, play.Options{}, func(r *rig) {
		r.expect(time.Second, "", "")
		r.server, r.dialErr = nil, errors.New("the backend\x1b is down")
		r.expect(5*time.Second+2*frame, "Connection lost", "check your network")
		r.expect(time.Minute, "Connection lost", "The backend  is down. Trying again.")
		drawn := 0
		if r.Draw(time.Now(), func() { drawn = biota.Singleton[Walker](r.World()).Read(r.World()).Steps }); drawn == 0 || r.dials > 40 {
			r.Errorf("meanwhile it drew %d steps, and dialled %d times", drawn, r.dials)
		}
		r.dialErr = nil
		r.expect(15*time.Second, "Connection lost", "firewall")
		r.startServer()
		r.expect(6*time.Second, "", "")

		must(r.T, r.server.Close())
		r.server = nil
		r.expect(time.Second, "Server stopped", "runs again")
		r.startServer()
		r.expect(time.Second, "", "")
	})
}

func TestARefusalIsShownAndNotRetried(t *testing.T) {
	test(t, play.Options{}, func(r *rig) {
		r.expect(time.Second, "", "")
		r.server.Kick(0, "no running")
		if r.expect(time.Minute, "Refused", "no running. "); r.dials != 1 {
			r.Errorf("it dialled %d times", r.dials)
		}
	})
}

func TestAPlayerWhoNeverGotInReadsWhyAndTheRunFails(t *testing.T) {
	for want, err := range map[string]error{
		"Wrong password. ": fmt.Errorf("login: %w", remote.Refuse("wrong password")),
		"Go away! ":        remote.Refuse("go away!\n"),
		"":                 remote.Refuse(""),
	} {
		test(t, play.Options{}, func(r *rig) {
			r.dialErr, r.closeErr = err, replica.ErrRefused
			r.expect(time.Second, "Refused", "to retry")
			if got := r.Status().Waiting; got != want+"Start the game again to retry." && got != want+"Reload the page to retry." {
				r.Errorf("%q is shown as %q", err, got)
			}
		})
	}
}

func TestAHeadlessRunSaysWhyItWaitsAndEndsOnARefusal(t *testing.T) {
	test(t, play.Options{Headless: true}, func(r *rig) {
		r.dialErr = errors.New("no route")
		must(r.T, r.run(10*time.Second, 1, nil))
		r.dialErr = remote.Refuse("wrong password")
		err := r.run(10*time.Second, 1, nil)
		if !errors.Is(err, replica.ErrRefused) || r.stderr.String() != "Connecting: No route. Trying again.\n" {
			r.Errorf("it printed %q, and ended with %v", &r.stderr, err)
		}
	})
}

func TestAHiddenTabKeepsItsSeatAndAFrozenOneComesBack(t *testing.T) {
	test(t, play.Options{}, func(r *rig) {
		r.expect(time.Second, "", "")
		must(r.T, r.run(30*time.Second, 30, nil)) // its timers fire once a second
		if r.expect(frame, "", ""); r.dials != 1 {
			r.Error("it lost its seat")
		}
		must(r.T, r.run(30*time.Second, 1e6, nil))
		if r.expect(7*time.Second, "", ""); r.dials != 2 {
			r.Errorf("it dialled %d times", r.dials)
		}
	})
}

func TestAQuickSaveDoesNotReplaceAWholeGameWithAPart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "quick")
	test(t, play.Options{QuickSave: path}, func(r *rig) {
		r.expect(time.Second, "", "")
		if r.QuickSave() == nil {
			r.Error("it saved")
		}
	})
}

func TestOptionsThatNeedTheWholeWorldAreRefused(t *testing.T) {
	for _, o := range []play.Options{{Save: "a"}, {Load: "a"}, {Record: "a"}, {Network: play.Network{Loss: 1}}} {
		if _, err := remote.New(game, nil, o, new(rig).dial); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}
