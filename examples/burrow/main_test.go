package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/save"
)

// With this set, the test binary is the game.
const asGame = "BURROW_TEST_AS_GAME"

func TestMain(m *testing.M) {
	if os.Getenv(asGame) != "" {
		main()
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await reads a world's file, as a crash would leave it, until it is as wanted.
func await(t *testing.T, path, what string, wanted func(*biota.World) bool) *biota.World {
	t.Helper()
	w, err := biota.NewWorld(rules.Game.Schema)
	must(t, err)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if _, err = save.ReadFile(path, w); err == nil && wanted(w) {
			return w
		}
	}
	t.Fatalf("the file never held %s: it is at tick %d, with the error %v", what, w.Tick(), err)
	return nil
}

// lastLine returns what a run that ends at w prints last.
func lastLine(w *biota.World) string {
	return fmt.Sprintf("tick=%d checksum=%016x", w.Tick(), w.Checksum())
}

// headless runs the game in this process, and returns its last line.
func headless(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if code := play.Main(game, args, &out, &out); code != 0 {
		t.Fatalf("%v exited with %d:\n%s", args, code, &out)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	return lines[len(lines)-1]
}

func TestAKilledGameGoesOnWhereItWas(t *testing.T) {
	path, reached := filepath.Join(t.TempDir(), "world"), uint64(0)
	for range 2 {
		// The inspector holds the game to 60 ticks a second, so it gets little further than asked.
		process := exec.CommandContext(t.Context(), os.Args[0], "-headless", "-world", path, "-ticks", "100000", "-seed", "7", "-inspect", "127.0.0.1:0")
		process.Env = append(os.Environ(), asGame+"=1")
		must(t, process.Start())
		seen := await(t, path, "a later tick", func(w *biota.World) bool { return w.Tick() >= reached+30 }).Tick()
		must(t, process.Process.Kill())
		if err := process.Wait(); err == nil {
			t.Fatal("the game ended before it was killed")
		}
		reached = await(t, path, "what it held before the kill", func(w *biota.World) bool { return w.Tick() >= seen }).Tick()
	}

	// With no -seed, only the file can lead to the same world.
	end := fmt.Sprint(reached + 100)
	resumed, unbroken := headless(t, "-world", path, "-ticks", end), headless(t, "-seed", "7", "-ticks", end)
	if resumed != unbroken {
		t.Errorf("the game that was killed ended on %q, and one that was not on %q", resumed, unbroken)
	}
	await(t, path, "the end", func(w *biota.World) bool { return lastLine(w) == unbroken })
}

func TestTheWorldFileFollowsRewindsEditsAndLoads(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "world")
	o, err := play.Parse(game, []string{"-world", path, "-quicksave", filepath.Join(dir, "quick")}, io.Discard, io.Discard)
	must(t, err)
	s, err := play.Open(game, o)
	must(t, err)
	defer func() { must(t, s.Close(nil)) }()

	w, local, now := s.World(), s.Local(), time.Now()
	run := func(frames int) {
		for range frames {
			now = now.Add(time.Second / tickRate)
			must(t, s.Update(now, func(seat int) rules.Input { return rules.Bot(w, seat) }, func() {}))
			s.Draw(now, func() {})
		}
	}
	last := ""
	check := func(what string) {
		t.Helper()
		run(1)
		want := lastLine(w)
		if want == last {
			t.Fatalf("%s changed nothing", what)
		}
		last = want
		await(t, path, what, func(kept *biota.World) bool { return lastLine(kept) == want })
	}

	run(20)
	must(t, s.QuickSave())
	run(80)
	check("play")
	local.Rewinding = true
	run(10)
	local.Rewinding, local.Editing = false, true
	check("a rewind")

	editor := rules.NewEditor(w)
	editor.Paint(rules.Cell{X: 5, Y: 5}, rules.Brick)
	check("an edit")
	editor.Undo()
	check("an undo")
	editor.Redo()
	check("a redo")
	editor.Close()

	must(t, s.QuickLoad())
	check("a quick-load")
	local.Editing = false
	run(10)
	check("play after all that")
}
