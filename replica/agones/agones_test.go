package agones

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// standIn answers as Agones's sidecar does. As a RoundTripper it needs no socket, so the clock can be fake.
type standIn struct {
	mu sync.Mutex
	standInState
}

type standInState struct {
	down, hung, losesAnswers bool
	state, allocatedAt       string
	pings                    int
	changes                  []string // the other requests that changed something
}

func (a *standIn) with(f func(*standInState)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f(&a.standInState)
}

func (a *standIn) now() (s standInState) {
	a.with(func(state *standInState) { s = *state })
	return s
}

func (a *standIn) RoundTrip(r *http.Request) (*http.Response, error) {
	s := a.now()
	if s.hung {
		<-r.Context().Done()
	}
	if s.down || s.hung {
		return nil, errors.New("connection refused")
	}
	w := httptest.NewRecorder()
	if a.ServeHTTP(w, r); s.losesAnswers && r.Method == http.MethodPost {
		return nil, errors.New("connection reset")
	}
	return w.Result(), nil
}

func (a *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	request := r.Method + " " + r.URL.Path
	state := map[string]string{"POST /ready": "Ready", "POST /allocate": "Allocated", "POST /shutdown": "Shutdown"}[request]
	switch {
	case request == "GET /gameserver":
		fmt.Fprintf(w, `{"object_meta": {"name": "one", "generation": "1", "labels": {"map": "cave"}, "annotations": {%q: %q}},
			"status": {"state": %q, "address": "203.0.113.7", "ports": [{"name": "game", "port": 7123}], "players": null}}`, lastAllocated, a.allocatedAt, a.state)
	case !json.Valid(body):
		w.WriteHeader(http.StatusBadRequest)
	case request == "POST /health":
		a.pings++
	case request == "PATCH /v1beta1/counters/players":
		a.changes = append(a.changes, string(body))
	case state != "":
		a.state, a.changes = state, append(a.changes, state)
	default:
		http.Error(w, `{"code": 2, "message": "counter not found"}`, http.StatusInternalServerError)
	}
}

// withStandIn runs a test on a fake clock.
func withStandIn(t *testing.T, first standInState, config Config, test func(*testing.T, *standIn, *Sidecar)) {
	synctest.Test(t, func(t *testing.T) {
		a := &standIn{standInState: first}
		s := start(&client{"http://sidecar.invalid", &http.Client{Transport: a, Timeout: requestTimeout}}, config)
		defer func() { _ = s.Shutdown() }() // some stand-ins never answer
		test(t, a, s)
	})
}

func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (a *standIn) expect(t *testing.T, changes ...string) {
	t.Helper()
	if got := a.now().changes; !slices.Equal(got, changes) {
		t.Fatalf("the sidecar was told %q, want %q", got, changes)
	}
	a.with(func(s *standInState) { s.changes = nil })
}

func TestASidecarThatStartsLateIsToldEverythingOnce(t *testing.T) {
	var players atomic.Int32
	withStandIn(t, standInState{down: true}, Config{}, func(t *testing.T, a *standIn, s *Sidecar) {
		s.ReportPlayers(func() (int, int) { return int(players.Load()), 8 })
		s.Ready()
		wait(time.Minute)
		a.with(func(s *standInState) { s.down = false })
		wait(10 * time.Second)
		a.expect(t, `{"count":"0","capacity":"8"}`, "Ready")
		players.Store(3)
		s.Allocate()
		wait(10 * time.Second)
		a.expect(t, `{"count":"3","capacity":"8"}`, "Allocated")
		if err := errors.Join(s.Shutdown(), s.Shutdown()); err != nil {
			t.Fatal(err)
		}
		s.Ready()
		wait(10 * time.Second)
		a.expect(t, "Shutdown")
	})
}

func TestPingsStopWhileTheServerIsNotWell(t *testing.T) {
	var stuck atomic.Bool
	withStandIn(t, standInState{}, Config{}, func(t *testing.T, a *standIn, s *Sidecar) {
		s.ReportHealth(func() error { return map[bool]error{true: errors.New("stuck")}[stuck.Load()] })
		for _, isStuck := range []bool{false, true, false} {
			synctest.Wait()
			stuck.Store(isStuck)
			before := a.now().pings
			if wait(5 * time.Second); (a.now().pings == before) != isStuck {
				t.Errorf("stuck is %v, and there were %d pings", isStuck, a.now().pings-before)
			}
		}
	})
}

func TestASidecarThatHangsHoldsUpNothingButShutdown(t *testing.T) {
	withStandIn(t, standInState{hung: true}, Config{}, func(t *testing.T, _ *standIn, s *Sidecar) {
		synctest.Wait()
		began := time.Now()
		for range 100 {
			s.Ready()
			s.Allocate()
		}
		if waited := time.Since(began); waited != 0 {
			t.Errorf("a tick would have waited %v", waited)
		}
		if err := s.Shutdown(); err == nil || time.Since(began) > shutdownTimeout {
			t.Errorf("Shutdown returned %v after %v", err, time.Since(began))
		}
		if _, err := s.WaitAllocated(t.Context()); err == nil {
			t.Error("WaitAllocated succeeded after Shutdown")
		}
	})
}

func TestWaitAllocatedSeesEachAllocationOnce(t *testing.T) {
	withStandIn(t, standInState{}, Config{}, func(t *testing.T, a *standIn, s *Sidecar) {
		for round := range 2 {
			s.Ready()
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			if _, err := s.WaitAllocated(ctx); !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("round %d, before the allocation: %v", round, err)
			}
			a.with(func(s *standInState) { s.state, s.allocatedAt = allocated, fmt.Sprint(round) })
			g, err := s.WaitAllocated(t.Context())
			if err != nil || g.Name != "one" || g.Labels["map"] != "cave" || g.PublicAddr("game") != "203.0.113.7:7123" || g.PublicAddr("web") != "" {
				t.Fatalf("got %+v, %v", g, err)
			}
		}
	})
}

func TestReadyIsNotRepeatedOnceTheServerIsAllocated(t *testing.T) {
	withStandIn(t, standInState{losesAnswers: true}, Config{}, func(t *testing.T, a *standIn, s *Sidecar) {
		synctest.Wait()
		s.Ready()
		synctest.Wait()
		a.with(func(s *standInState) { s.state, s.losesAnswers = allocated, false })
		wait(10 * time.Second)
		a.expect(t, "Ready")
	})
}

func TestAMissingCounterIsLoggedOnceAndHoldsUpNothing(t *testing.T) {
	var log strings.Builder
	config := Config{Counter: "guests", Logger: slog.New(slog.NewTextHandler(&log, nil))}
	withStandIn(t, standInState{}, config, func(t *testing.T, a *standIn, s *Sidecar) {
		s.ReportPlayers(func() (int, int) { return 1, 2 })
		s.Ready()
		wait(time.Minute)
		a.expect(t, "Ready")
	})
	if text := log.String(); strings.Count(text, "\n") != 1 || !strings.Contains(text, "counter guests") || !strings.Contains(text, "counter not found") {
		t.Errorf("the log has:\n%s", text)
	}
}

func TestTheVariableSaysWhereTheSidecarIs(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("it needs a socket")
	}
	a := new(standIn)
	server := httptest.NewServer(a)
	defer server.Close()
	address, _ := url.Parse(server.URL)
	for port, want := range map[string]string{address.Port(): "one", "": ""} {
		t.Setenv(portVariable, port)
		s, err := Start(Config{})
		if err != nil {
			t.Fatal(err)
		}
		s.Allocate()
		first, err1 := s.GameServer(t.Context())
		second, err2 := s.WaitAllocated(t.Context())
		if err := errors.Join(err1, err2, s.Shutdown()); err != nil || first.Name != want || second.Name != want {
			t.Errorf("with the port %q: %+v, %+v, %v", port, first, second, err)
		}
	}
	a.expect(t, "Allocated", "Shutdown")
	for _, port := range []string{"0", "65536", "http", "1@example.invalid"} {
		t.Setenv(portVariable, port)
		if _, err := Start(Config{}); err == nil || !strings.Contains(err.Error(), portVariable) {
			t.Errorf("with the port %q: %v", port, err)
		}
	}
}
