package inspect

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/biota/biota"
)

// span gives the game's tick and the last one ahead.
func (z *zoo) span() string {
	s := ask[status](z.client, "status")
	return fmt.Sprint(s.Last, " ", s.Ahead)
}

// rewoundZoo has played 8 ticks and gone back to tick 3. sums has each tick's checksum.
func rewoundZoo(t *testing.T) (z *zoo, keeper biota.Ref[Beast], sums []uint64) {
	z = newZoo(t)
	for sums = append(sums, z.w.Checksum()); len(sums) <= 8; sums = append(sums, z.w.Checksum()) {
		z.churn()
	}
	z.must("rewind", "at", "3")
	for ref := range biota.All[Beast](z.w).Read() {
		keeper = ref
	}
	equal(t, "the ticks after the rewind", z.span(), "3 8")
	return z, keeper, sums
}

func TestRedoReachesTheVeryStatesThatWereRewound(t *testing.T) {
	z, _, sums := rewoundZoo(t)
	for _, c := range []struct {
		api, name, value string
		tick             int
	}{{"redo", "", "", 4}, {"redo", "to", "6", 6}, {"rewind", "at", "oldest", 0}, {"redo", "to", "8", 8}} {
		z.paused = false
		z.must(c.api, c.name, c.value)
		equal(t, fmt.Sprint("after ", c), fmt.Sprint(z.span(), z.w.Checksum(), z.history.Len(), z.paused), fmt.Sprint(fmt.Sprint(c.tick, " 8"), sums[c.tick], c.tick, true))
		z.everything()
	}
	z.refuses(http.StatusConflict, "no ticks to redo", "redo")
}

func TestRedoRefusesATickThatIsNotAhead(t *testing.T) {
	z, _, sums := rewoundZoo(t)
	for _, to := range []string{"0", "3", "9"} {
		z.refuses(http.StatusConflict, "at tick 3, and can be redone up to tick 8", "redo", "to", to)
	}
	z.refuses(http.StatusBadRequest, "give the number of a tick", "redo", "to", "-1")
	for want, in := range map[string]*Inspector{
		"inspect.Controls": New(z.w, History(z.history)),
		"no ticks to redo": New(z.w, Controls(&z.paused, func() error { return nil })),
	} {
		client{t, in, in.Poll}.refuses(http.StatusConflict, want, "redo")
	}
	in := New(z.w, History(z.history), ReadOnly("a match"))
	client{t, in, in.Poll}.refuses(http.StatusForbidden, "a match", "redo")
	equal(t, "the checksum", z.w.Checksum(), sums[3])
}

func TestTicksAheadGoOnceTheStateChanges(t *testing.T) {
	for what, change := range map[string]func(*zoo, biota.Ref[Beast]){
		"a tick":            func(z *zoo, _ biota.Ref[Beast]) { z.churn() },
		"a step":            func(z *zoo, _ biota.Ref[Beast]) { z.must("step") },
		"the game's rewind": func(z *zoo, _ biota.Ref[Beast]) { z.history.Rewind(1) },
		"an edit": func(z *zoo, b biota.Ref[Beast]) {
			z.must("edit", "id", name(b.ID()), "path", ".Gold", "text", "7")
		},
		"the game's write": func(z *zoo, b biota.Ref[Beast]) {
			b.Write(z.w).Gold++
			z.in.ahead.maxAge = 0
		},
		"a pointer cycle": func(z *zoo, _ biota.Ref[Beast]) {
			link := new(Link)
			link.Left = link
			biota.Create(z.w, Loop{}).Write(z.w).Left = link
			z.in.ahead.maxAge = 0
		},
	} {
		z, beast, _ := rewoundZoo(t)
		z.in.ahead.maxAge = time.Hour
		change(z, beast)
		equal(t, "the ticks after "+what, z.span(), fmt.Sprint(z.w.Tick(), z.w.Tick()))
		z.refuses(http.StatusConflict, "once the game plays on or its state changes", "redo")
	}
}

func TestRefusedEditKeepsTheTicksAhead(t *testing.T) {
	z, beast, _ := rewoundZoo(t)
	z.refuses(http.StatusBadRequest, "was not changed", "edit", "id", name(beast.ID()), "path", ".Gold", "text", "much")
	equal(t, "the ticks", z.span(), "3 8")
}

// A checksum would notice the write, and drop the ticks.
func TestIdleInspectorTakesNoChecksumAndLateRedoChangesNothing(t *testing.T) {
	z, beast, _ := rewoundZoo(t)
	z.in.ahead.maxAge = time.Hour
	beast.Write(z.w).Gold = 7
	for range 10 {
		z.in.Poll()
		equal(t, "the ticks", z.span(), "3 8")
	}
	z.refuses(http.StatusConflict, "no ticks to redo", "redo", "to", "5")
	equal(t, "the ticks and the gold", fmt.Sprint(z.span(), " ", beast.Read(z.w).Gold), "3 3 7")
}

func TestGamesOwnRewindKeepsNothingAfterThePagesRewind(t *testing.T) {
	z, _, _ := rewoundZoo(t)
	z.must("redo", "to", "8")
	z.history.Rewind(2)
	equal(t, "the patches", z.in.ahead.kept.Len(), 0)

	z.history.EnableRedo()
	z.history.Rewind(2)
	equal(t, "the ticks of a game that asked for redo", z.span(), "4 6")
}

func TestRedoInAHistoryThatSkipsTicks(t *testing.T) {
	z := newZoo(t)
	for z.w.Tick() < 35 {
		if z.w.Tick()%10 == 0 {
			z.history.Record()
		}
		z.w.EndTick()
	}
	z.must("rewind", "at", "0")
	for _, c := range [][2]string{{"1", "10 35"}, {"29", "20 35"}, {"", "30 35"}, {"35", "35 35"}} {
		z.must("redo", "to", c[0])
		equal(t, "the ticks after a redo to "+c[0], z.span(), c[1])
	}
}
