package play_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/testgame"
)

var fountain = play.Game[testgame.Input]{Rules: testgame.Rules, Bot: testgame.Bot}

type result struct {
	code           int
	stdout, stderr string
}

func run(g play.Game[testgame.Input], args ...string) result {
	var stdout, stderr strings.Builder
	code := play.Main(g, args, &stdout, &stderr)
	return result{code, stdout.String(), stderr.String()}
}

var lastLine = regexp.MustCompile(`(?m)^tick=\d+ checksum=[0-9a-f]{16}\n\z`)

// ending runs the game, which must succeed, and returns its last line.
func ending(t *testing.T, args ...string) string {
	t.Helper()
	r := run(fountain, args...)
	line := lastLine.FindString(r.stdout)
	if r.code != 0 || r.stderr != "" || line == "" {
		t.Fatalf("%v gave %+v", args, r)
	}
	return strings.TrimSpace(line)
}

func (r result) wantFailure(t *testing.T, code int, says string) {
	t.Helper()
	if r.code != code || !strings.Contains(r.stderr, says) {
		t.Errorf("got %+v, want code %d and %q", r, code, says)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestASaveGoesOnAsTheGameWouldHave(t *testing.T) {
	want := ending(t, "-ticks", "3000")
	if !strings.HasPrefix(want, "tick=3000 ") {
		t.Fatalf("the run ended on %s", want)
	}
	for _, name := range []string{"half.biota", "half.json"} {
		path := filepath.Join(t.TempDir(), name)
		ending(t, "-ticks", "1500", "-save", path)
		if got := ending(t, "-load", path, "-seed", "99", "-ticks", "3000"); got != want {
			t.Errorf("from %s it ends on %s, want %s", name, got, want)
		}
	}
}

func TestTheSeedChangesTheGame(t *testing.T) {
	usual := ending(t, "-ticks", "0")
	if one, two := ending(t, "-ticks", "0", "-seed", "1"), ending(t, "-ticks", "0", "-seed", "2"); one != usual || two == usual {
		t.Errorf("no seed gives %s, seed 1 %s and seed 2 %s", usual, one, two)
	}
}

func TestTheOutputCountsWhatCameAndWent(t *testing.T) {
	counts := func(ticks string) (created, destroyed, alive int) {
		out := run(fountain, "-ticks", ticks).stdout
		if _, err := fmt.Sscanf(out, "created=%d destroyed=%d alive=%d", &created, &destroyed, &alive); err != nil {
			t.Fatalf("%v in %q", err, out)
		}
		return created, destroyed, alive
	}
	first, destroyed, alive := counts("0")
	if first == 0 || destroyed != 0 || alive != first {
		t.Errorf("at the start %d were created, %d destroyed and %d alive", first, destroyed, alive)
	}
	if created, destroyed, alive := counts("3000"); created <= first || destroyed == 0 || created-destroyed != alive {
		t.Errorf("later %d were created, %d destroyed and %d alive", created, destroyed, alive)
	}
}

func TestABadSaveIsNamedAndOverwritesNothing(t *testing.T) {
	good := filepath.Join(t.TempDir(), "good.biota")
	ending(t, "-ticks", "100", "-save", good)
	data := read(t, good)
	flipped := append([]byte(nil), data...)
	flipped[len(data)/2] ^= 1

	for name, c := range map[string]struct {
		path string
		code int
	}{
		"missing":        {filepath.Join(t.TempDir(), "none"), 2},
		"a picture":      {write(t, []byte("\x89PNG\r\n\x1a\n and so on")), 2},
		"past the limit": {good, 2},
		"empty":          {write(t, nil), 1},
		"cut":            {write(t, data[:len(data)/2]), 1},
		"damaged":        {write(t, flipped), 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(fountain, "-load", c.path, "-ticks", "99", "-save", good)
			r.wantFailure(t, c.code, c.path)
			if r.stdout != "" || string(read(t, good)) != string(data) {
				t.Errorf("it printed %q, or changed the save", r.stdout)
			}
		})
	}
}
