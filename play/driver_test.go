package play_test

import (
	"errors"
	"flag"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/testgame"
)

// heard is the ticks of the splashes that a game's loop got.
type heard struct{ early, final []uint64 }

// listen is one loop for every driver. It runs the sessions until all are done, and closes them.
func listen(t *testing.T, g play.Game[testgame.Input], options ...play.Options) []heard {
	t.Helper()
	all, ended := make([]heard, len(options)), make(chan error)
	for i, o := range options {
		o.Stderr, o.StopAt = io.Discard, new(uint64(40))
		s, err := play.Open(g, o)
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			var err error
			// A frame is two or three ticks long.
			for frames := time.Tick(40 * time.Millisecond); err == nil && !s.Status().Done; {
				err = s.Update(<-frames, func(player int) testgame.Input { return testgame.Bot(s.World(), player) }, nil)
				for e := range play.Events[testgame.Splash](s) {
					all[i].early = append(all[i].early, e.Tick)
				}
				for e := range play.ConfirmedEvents[testgame.Splash](s) {
					all[i].final = append(all[i].final, e.Tick)
				}
			}
			ended <- s.Close(err)
		}()
	}
	for range options {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}
	return all
}

func freePort(t *testing.T) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	return conn.LocalAddr().String()
}

func TestEachEventComesOnceWhateverTheDriver(t *testing.T) {
	t.Parallel()
	g, file, a, b := fountain, filepath.Join(t.TempDir(), "replay"), freePort(t), freePort(t)
	g.MaxPlayers, g.Online = 2, play.Rollback[testgame.Input]{}
	peer := func(player int, own, other string) play.Options {
		return play.Options{Network: play.Network{Player: player, Listen: own, Peers: []string{other}, Key: "k", Latency: 60 * time.Millisecond}}
	}
	all := listen(t, g, play.Options{Record: file}, peer(0, a, b), peer(1, b, a))
	all = append(all, listen(t, g, play.Options{Replay: file})...)
	var want []uint64
	for tick := range uint64(40) {
		want = append(want, tick)
	}
	for i, name := range []string{"local play", "player 0", "player 1", "playback"} {
		if !slices.Equal(all[i].early, want) || !slices.Equal(all[i].final, want) {
			t.Errorf("%s heard %v, want each tick once in both", name, all[i])
		}
	}
}

// client stands for the client of a server: it has no world and no seat until it is in.
type client struct {
	world   *biota.World
	updates int
	closed  bool
}

func (c *client) World() *biota.World           { return c.world }
func (c *client) Events() []play.Event          { return nil }
func (c *client) Draw(_ time.Time, draw func()) { draw() }

func (c *client) Update(_ time.Time, input func(int) testgame.Input, ticked func()) error {
	if c.updates++; c.updates > 2 {
		input(3)
		c.world.EndTick()
		ticked()
	}
	return nil
}

func (c *client) Status() play.Status {
	if c.updates < 2 {
		return play.Status{Waiting: "Calling the server.", Empty: true}
	}
	return play.Status{Local: []int{3}, Done: c.world.Tick() == 4}
}

func (c *client) Close() error {
	c.closed = true
	return nil
}

func TestGameBringsItsOwnDriverAndFlags(t *testing.T) {
	g, server, c := fountain, "", new(client)
	g.Persistent = true
	g.Flags = func(fs *flag.FlagSet) { fs.StringVar(&server, "server", "", "") }
	g.Connect = func(w *biota.World, _ play.Options) (play.Driver[testgame.Input], error) {
		if server == "" {
			return nil, nil
		}
		*c = client{world: w}
		return c, nil
	}
	if r := run(g, "-ticks", "9"); r.code != 0 || !strings.Contains(r.stdout, "tick=9 ") || c.updates > 0 {
		t.Errorf("without its flag the game gave %+v", r)
	}
	if r := run(g, "-server", "s"); r.code != 0 || !strings.Contains(r.stdout, "tick=4 ") || !c.closed {
		t.Errorf("with it the game gave %+v", r)
	}
	world := filepath.Join(t.TempDir(), "world")
	run(g, "-server", "s", "-world", world).wantFailure(t, 2, "leave out -world")
	if _, err := os.Stat(world); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the run that was refused has left a world (%v)", err)
	}

	s, err := play.Open(g, play.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.Draw(time.Time{}, func() { t.Error("an empty world was drawn") })
	if s.Local() != nil || s.QuickLoad() == nil || s.QuickSave() == nil {
		t.Error("it was taken for a local game")
	}
}

// partialClient is a client whose world is only what a server shows.
type partialClient struct{ *client }

func (partialClient) Status() play.Status { return play.Status{Partial: true, Done: true} }

func TestAPartOfAWorldIsNotSaved(t *testing.T) {
	g, path := fountain, filepath.Join(t.TempDir(), "save")
	g.Connect = func(w *biota.World, _ play.Options) (play.Driver[testgame.Input], error) {
		return partialClient{&client{world: w}}, nil
	}
	run(g, "-save", path).wantFailure(t, 2, "nothing was saved")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("there is a save (%v)", err)
	}
}
