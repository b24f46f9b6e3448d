package host

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Tally is changed at both ends of a step, so that half a step shows.
type Tally struct{ Begun, Ended, Players int }

var schema = sync.OnceValue(func() *biota.Schema {
	s := biota.NewSchema()
	biota.RegisterSingleton[Tally](s, "Tally")
	return s
})

func tally(w *biota.World) *Tally { return biota.Singleton[Tally](w).Write(w) }

// newGame calls during in the middle of each step.
func newGame(during func(tick int)) replica.Game[bool] {
	return replica.Game[bool]{
		Game: sim.Game[bool]{Name: "tally", Schema: schema(), Step: func(w *biota.World, _ []sim.Input[bool]) {
			if tally(w).Begun++; during != nil {
				during(tally(w).Begun)
			}
			tally(w).Ended++
		}},
		Join:  func(w *biota.World, _ int, _ string) { tally(w).Players = 1 },
		Leave: func(w *biota.World, _ int) { tally(w).Players = 0 },
	}
}

// locked makes the endpoints of a simulated network safe for several goroutines.
type locked struct {
	mu    *sync.Mutex
	inner transport.Transport
}

func (l locked) Send(to transport.Addr, packet []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.inner.Send(to, packet)
}

func (l locked) Receive() (transport.Addr, []byte, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.inner.Receive()
}

// site is a host on a fake clock, with one client in each room.
type site struct {
	*Host
	t       *testing.T
	mu      sync.Mutex
	network *simnet.Network
	secret  replica.Secret
	rooms   []*running
}

type running struct {
	*Room[bool]
	path      string
	stop      context.CancelFunc
	result    chan error
	client    *replica.Client[bool]
	clientErr error
}

func withSite(t *testing.T, test func(*testing.T, *site)) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{t: t, network: simnet.New(1), secret: replica.NewSecret()}
		s.network.SetLink(simnet.Link{Delay: 10 * time.Millisecond})
		s.Host = New(locked{&s.mu, s.network.Join("server")}, Config{Logger: slog.New(slog.DiscardHandler)})
		test(t, s)
		for _, r := range s.rooms {
			r.stop()
		}
		synctest.Wait()
	})
}

func (s *site) start(name string, during func(tick int), afterUpdate func(*Room[bool]) error) *running {
	game, r := newGame(during), &running{path: filepath.Join(s.t.TempDir(), "world.log"), result: make(chan error, 1)}
	w := must(game.NewWorld(4))
	log, _, err := save.OpenLog(r.path, w)
	if err != nil {
		s.t.Fatal(err)
	}
	r.Room = must(Open(s.Host, game, RoomConfig{Server: replica.ServerConfig{Room: name, Seats: 4, Secret: s.secret, World: w}, Log: log}))
	s.mu.Lock()
	endpoint := s.network.Join(transport.Addr("client of " + name))
	s.mu.Unlock()
	r.client = must(replica.NewClient(game, replica.ClientConfig{
		Transport: locked{&s.mu, endpoint}, Server: "server", Token: replica.NewToken(s.secret, name, "ann", time.Now().Add(time.Hour)),
	}))
	var hook func() error
	if afterUpdate != nil {
		hook = func() error { return afterUpdate(r.Room) }
	}
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	go func() { r.result <- r.Run(ctx, hook) }()
	s.rooms = append(s.rooms, r)
	return r
}

// play runs the clients and the network.
func (s *site) play(span time.Duration) {
	const frame = 10 * time.Millisecond
	for range span / frame {
		time.Sleep(frame)
		synctest.Wait()
		s.mu.Lock()
		s.network.Advance(frame)
		s.mu.Unlock()
		for _, r := range s.rooms {
			r.clientErr = r.client.Update(time.Now(), func() bool { return true })
		}
	}
}

// saved reads the room's log, as the next run would.
func (r *running) saved() Tally {
	w := must(biota.NewWorld(schema()))
	must(save.ReadFile(r.path, w))
	return *tally(w)
}

func (s *site) healthCode() int {
	w := httptest.NewRecorder()
	s.HealthHandler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/healthz", nil))
	return w.Code
}

func TestACleanStopTellsTheClientsAndSavesTheLastTick(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		r := s.start("meadow", nil, nil)
		s.play(2500 * time.Millisecond)
		if count, capacity := s.Players(); count != 1 || capacity != 4 || r.saved() != (Tally{60, 60, 1}) {
			t.Fatalf("%d of %d seats are taken, and the log has %+v", count, capacity, r.saved())
		}
		r.stop()
		s.play(100 * time.Millisecond)
		if err := <-r.result; err != nil || !errors.Is(r.clientErr, replica.ErrClosed) || r.saved() != (Tally{75, 75, 0}) {
			t.Errorf("Run returned %v, the client has %v, and the log %+v", err, r.clientErr, r.saved())
		}
		if got := s.Stats(); got.Rooms+got.Seats+got.Players != 0 || got.Ticks != 75 || got.Joined != 1 || got.RoundTrips.Count != 2 || got.BytesSent == 0 {
			t.Errorf("stats: %+v", got)
		}
		log, _, err := save.OpenLog(r.path, must(biota.NewWorld(schema())))
		if err != nil {
			t.Fatal("the log was not closed: ", err)
		}
		log.Close()
		s.start("meadow", nil, nil) // the name is free
	})
}

func TestAPanicEndsItsRoomAloneAndIsNotSaved(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		inStep := s.start("step", func(tick int) {
			if tick == 45 {
				panic("a bug")
			}
		}, nil)
		inHook := s.start("hook", nil, func(r *Room[bool]) error {
			if w := r.Server().World(); tally(w).Begun == 45 {
				tally(w).Begun++
				panic("a bug")
			}
			return nil
		})
		sound := s.start("sound", nil, nil)
		s.play(10 * time.Second)
		for _, r := range []*running{inStep, inHook} {
			if err := <-r.result; err == nil || !strings.Contains(err.Error(), "a bug") || !strings.Contains(err.Error(), "host_test.go") {
				t.Errorf("%s: Run returned %v", r.name, err)
			}
			if !errors.Is(r.clientErr, replica.ErrClosed) || r.saved() != (Tally{30, 30, 1}) {
				t.Errorf("%s: the client has %v, and the log %+v", r.name, r.clientErr, r.saved())
			}
		}
		if got := s.Stats(); sound.clientErr != nil || got.Rooms != 1 || got.FailedRooms != 2 || got.Players != 1 || s.healthCode() != http.StatusOK {
			t.Errorf("the sound room's client has %v; health is %v; stats: %+v", sound.clientErr, s.Health(), got)
		}
	})
}

func TestAPanicInTheLastSaveIsReturned(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		w := must(biota.NewWorld(schema(), biota.Checked()))
		log, _, err := save.OpenLog(filepath.Join(t.TempDir(), "world.log"), w)
		if err != nil {
			t.Fatal(err)
		}
		room := must(Open(s.Host, newGame(nil), RoomConfig{Server: replica.ServerConfig{Seats: 1, Secret: s.secret, World: w}, Log: log}))
		ctx, stop := context.WithCancel(context.Background())
		err = room.Run(ctx, func() error {
			biota.Singleton[Tally](w).Read(w).Players++ // which Checked finds at the next boundary
			stop()
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), "panic") {
			t.Errorf("Run returned %v", err)
		}
	})
}

func TestAnErrorAfterAnUpdateStopsCleanly(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		over := errors.New("the match is over")
		r := s.start("meadow", nil, func(r *Room[bool]) error {
			return map[bool]error{true: over}[tally(r.Server().World()).Ended == 45]
		})
		s.play(2 * time.Second)
		if err := <-r.result; !errors.Is(err, over) || r.saved() != (Tally{45, 45, 0}) {
			t.Errorf("Run returned %v, and the log has %+v", err, r.saved())
		}
	})
}

func TestHealthFailsWhileARoomIsStuck(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		free := make(chan struct{})
		s.start("stuck", func(tick int) {
			if tick == 30 {
				<-free
			}
		}, nil)
		sound := s.start("sound", nil, nil)
		if s.play(5 * time.Second); s.healthCode() != http.StatusOK {
			t.Fatal("too soon: ", s.Health())
		}
		s.play(2 * time.Second)
		if err := s.Health(); s.healthCode() != http.StatusServiceUnavailable || !strings.Contains(err.Error(), `["stuck"]`) || s.Stats().StalledRooms != 1 {
			t.Errorf("health is %v", err)
		}
		close(free)
		if s.play(time.Second); s.Health() != nil || sound.clientErr != nil {
			t.Errorf("health is %v, and the sound room's client has %v", s.Health(), sound.clientErr)
		}
	})
}

func TestEachUpdateRunsOneTick(t *testing.T) {
	for _, rate := range []int{1, 30, 60, 144} {
		withSite(t, func(t *testing.T, s *site) {
			r := must(Open(s.Host, newGame(nil), RoomConfig{Server: replica.ServerConfig{Seats: 1, Secret: s.secret, TickRate: rate}}))
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second+time.Microsecond)
			defer cancel()
			updates := 0
			err := r.Run(ctx, func() error {
				if ticks := tally(r.Server().World()).Ended; ticks != updates {
					t.Fatalf("at a rate of %d, update %d ends at tick %d", rate, updates, ticks)
				}
				updates++
				return nil
			})
			if times := s.Stats().UpdateTimes; err != nil || updates != 5*rate+1 || times.Count != uint64(updates) || times.AtMost[time.Millisecond] != times.Count {
				t.Errorf("at a rate of %d: %d updates, %v, %+v", rate, updates, err, times)
			}
		})
	}
}

func TestALogThatFailsIsCountedAndTheRoomPlaysOn(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		r := s.start("meadow", nil, func(r *Room[bool]) error { return r.config.Log.Close() })
		if s.play(3500 * time.Millisecond); r.clientErr != nil || s.Stats().SaveErrors < 3 {
			t.Errorf("the client has %v; stats: %+v", r.clientErr, s.Stats())
		}
		if r.stop(); <-r.result == nil {
			t.Error("Run hid that the last save failed")
		}
	})
}

func TestMistakesAreNamedAndCostNoRoom(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		r := s.start("meadow", nil, nil)
		s.play(time.Second)
		open := func(c RoomConfig) error { _, err := Open(s.Host, newGame(nil), c); return err }
		for want, err := range map[string]error{
			`named "meadow" already`: open(RoomConfig{Server: replica.ServerConfig{Room: "meadow"}}),
			"has a Transport":        open(RoomConfig{Server: replica.ServerConfig{Transport: locked{}}}),
			"a Log and no World":     open(RoomConfig{Log: new(save.Log)}),
			"SaveInterval of -1s":    open(RoomConfig{SaveInterval: -time.Second}),
			"0 Seats":                open(RoomConfig{}),
			"run already":            r.Run(t.Context(), nil),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if s.play(10 * time.Second); r.clientErr != nil || s.Stats().Rooms != 1 {
			t.Errorf("the client has %v; stats: %+v", r.clientErr, s.Stats())
		}
	})
}
