package play

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/udp"
)

type sums struct{ Total, Absences uint64 }

// tally is a game that adds up its inputs. It calls each, if set, in every step.
func tally(each func(tick uint64, s *sums)) Game[uint8] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[sums](schema, "Sums")
	return Game[uint8]{
		Rules: sim.Game[uint8]{Name: "tally", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[uint8]) {
			s := biota.Singleton[sums](w).Write(w)
			for _, in := range inputs {
				s.Total = 31*s.Total + uint64(in.Value)
				if !in.Present {
					s.Absences++
				}
			}
			if each != nil {
				each(w.Tick(), s)
			}
		}},
		Bot:        func(w *biota.World, player int) uint8 { return uint8(w.Tick()/5) + uint8(player) },
		MaxPlayers: 4,
		Online:     Rollback[uint8]{},
	}
}

// tallyUntil returns a game, and a channel that gets a value once it has reached a tick.
func tallyUntil(reach uint64) (Game[uint8], <-chan struct{}) {
	reached := make(chan struct{}, 1)
	return tally(func(tick uint64, _ *sums) {
		if tick == reach && len(reached) == 0 {
			reached <- struct{}{}
		}
	}), reached
}

type result struct {
	code           int
	stdout, stderr string
}

func (r result) String() string { return fmt.Sprintf("exit %d\n%s%s", r.code, r.stdout, r.stderr) }

func (r result) lastLine() string {
	lines := strings.Split(strings.TrimSpace(r.stdout), "\n")
	return lines[len(lines)-1]
}

func run(g Game[uint8], args string) <-chan result {
	done := make(chan result, 1)
	go func() {
		var stdout, stderr strings.Builder
		code := Main(g, strings.Fields(args), &stdout, &stderr)
		done <- result{code, stdout.String(), stderr.String()}
	}()
	return done
}

// room starts a relay, and returns the flags that lead to it.
func room(t *testing.T) string {
	rooms, err := relay.New(relay.Config{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(rooms)
	t.Cleanup(server.Close)
	return "-relay ws://" + server.Listener.Addr().String() + " -room r -key k "
}

func agree(t *testing.T, tick int, results ...result) {
	t.Helper()
	for i, r := range results {
		if line := r.lastLine(); r.code != 0 || line != results[0].lastLine() || !strings.HasPrefix(line, fmt.Sprintf("tick=%d ", tick)) {
			t.Errorf("peer %d: %v\nwant tick %d, as in %q", i, r, tick, results[0].lastLine())
		}
	}
}

func TestRecordingEndsOnTheMatchsLastLine(t *testing.T) {
	t.Parallel()
	args, file := room(t)+"-ticks 70 -loss 0.2 -latency 30ms ", filepath.Join(t.TempDir(), "match.replay")
	first, second := run(tally(nil), args+"-record "+file), run(tally(nil), args+"-player 1")
	agree(t, 70, <-first, <-second, <-run(tally(nil), "-replay "+file))
}

func TestLatecomersNeedNotKnowThePlayerCount(t *testing.T) {
	t.Parallel()
	args := room(t) + "-ticks 420 "
	g, underWay := tallyUntil(10)
	first, third := run(g, args+"-players 3"), run(tally(nil), args+"-players 3 -player 2")
	leaver := run(tally(nil), args+"-players 3 -player 1 -ticks 40")
	select {
	case <-underWay:
	case r := <-first:
		t.Fatalf("the match never began: %v", r)
	}
	file := filepath.Join(t.TempDir(), "watched.replay")
	spectator := run(tally(nil), args+"-spectate -record "+file)
	agree(t, 40, <-leaver)
	rejoiner := run(tally(nil), args+"-rejoin -player 1")

	r := <-first
	agree(t, 420, r, <-third, <-spectator, <-rejoiner, <-run(tally(nil), "-replay "+file))
	if !strings.Contains(r.stderr, "player 1 left") || !strings.Contains(r.stderr, "player 1 joined") || strings.Contains(r.stderr, "refused") {
		t.Errorf("the first player was not told just who came and went: %v", r)
	}
}

func TestBotThatIsLeftAloneFinishes(t *testing.T) {
	t.Parallel()
	args := room(t)
	leaver, stayer := run(tally(nil), args+"-ticks 20"), run(tally(nil), args+"-player 1 -ticks 90")
	agree(t, 20, <-leaver)
	r := <-stayer
	agree(t, 90, r)
	if !strings.Contains(r.stderr, "no other player is left") {
		t.Errorf("it was not told: %v", r)
	}
}

func TestOtherPlayerCountIsRefusedAndOverwritesNoReplay(t *testing.T) {
	t.Parallel()
	args, file := room(t), filepath.Join(t.TempDir(), "earlier.replay")
	if err := os.WriteFile(file, []byte("earlier"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, peer := range []<-chan result{run(tally(nil), args+"-record "+file), run(tally(nil), args+"-players 3 -player 1")} {
		if r := <-peer; r.code != 2 || !strings.Contains(r.stderr, "player count") {
			t.Errorf("%v\nwant exit 2 and the reason", r)
		}
	}
	if kept, err := os.ReadFile(file); string(kept) != "earlier" {
		t.Errorf("a match that never began left %q in the replay's file: %v", kept, err)
	}
}

func TestRecordingReplacesTheEarlierOneAndNeverEmptiesIt(t *testing.T) {
	t.Parallel()
	r := recording[uint8]{path: filepath.Join(t.TempDir(), "match.replay")}
	sameFile := r.path + ".link" // it shows whatever is done to the earlier file itself
	if err := errors.Join(os.WriteFile(r.path, []byte("earlier"), 0o644), os.Link(r.path, sameFile)); err != nil {
		t.Fatal(err)
	}
	for _, data := range []string{"start", ", more"} {
		if n, err := r.Write([]byte(data)); n != len(data) || err != nil {
			t.Fatalf("wrote %d bytes of %q: %v", n, data, err)
		}
	}
	defer r.file.Close()
	for path, want := range map[string]string{r.path: "start, more", sameFile: "earlier"} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
		}
	}
}

func TestDesyncNamesTheFieldAndSavesBothWorlds(t *testing.T) {
	t.Chdir(t.TempDir())
	args := room(t) + "-ticks 300 "
	faulty := tally(func(tick uint64, s *sums) {
		if tick == 10 {
			s.Absences = 77
		}
	})
	for _, peer := range []<-chan result{run(tally(nil), args), run(faulty, args+"-player 1")} {
		if r := <-peer; r.code != 1 || !strings.Contains(r.stderr, "Sums.Absences") {
			t.Errorf("%v\nwant exit 1 and the field", r)
		}
	}

	files, _ := filepath.Glob("tally-desync-*-player?-*.biota")
	var got []uint64
	for _, file := range files {
		w, err := faulty.Rules.NewWorld(2)
		if err == nil {
			_, err = save.ReadFile(file, w)
		}
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, biota.Singleton[sums](w).Read(w).Absences)
	}
	if want := []uint64{0, 77, 77, 0}; !slices.Equal(got, want) {
		t.Errorf("%v hold %v, want %v", files, got, want)
	}
}

func TestMatchThatIsNeverUpdatedHasStatsAndCallsNobody(t *testing.T) {
	peer, err := udp.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer peer.Close()
	s, err := Open(tally(nil), Options{Network: Network{Listen: "127.0.0.1:0", Peers: []string{string(peer.Addr())}, Key: "k"}})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Close(nil); err != nil || s.Match().Stats().BytesSent != 0 {
		t.Fatalf("got %v and %+v", err, s.Match().Stats())
	}
}
