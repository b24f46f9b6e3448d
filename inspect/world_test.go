package inspect

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/biota/biota"
)

var modes = map[string][]biota.Option{
	"Adaptive": nil,
	"Bulk":     {biota.Tracking(biota.Bulk)},
	"Checked":  {biota.Checked()},
}

func TestLookingNeverChangesTheGame(t *testing.T) {
	for mode, opts := range modes {
		watched, alone := newZoo(t, opts...), newZoo(t, opts...)
		for tick := range 10 {
			watched.churn()
			alone.churn()
			watched.everything()
			watched.everything("at", fmt.Sprint(tick/2))
			watched.must("status")
			watched.must("save")
			equal(t, mode+": the checksum", watched.w.Checksum(), alone.w.Checksum())
		}
		watched.history.Rewind(6)
		alone.history.Rewind(6)
		equal(t, mode+": the checksum after a rewind", watched.w.Checksum(), alone.w.Checksum())
	}
}

func TestThePastShowsWhatThePresentDidThen(t *testing.T) {
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Journal, biota.Bulk} {
		z := newZoo(t, biota.Tracking(mode), biota.Seed(uint64(mode)))
		var then []string
		for range 10 {
			z.churn()
			then = append(then, strings.ReplaceAll(strings.Join(z.everything(), ""), `,"editable":true`, ""))
		}
		z.churn()
		for i, want := range then {
			if got := strings.Join(z.everything("at", fmt.Sprint(i+1)), ""); got != want {
				t.Fatalf("%v: tick %d looks different from tick 11", mode, i+1)
			}
		}
	}
}

func TestLookingWorksWhileADestructionIsPending(t *testing.T) {
	z := newZoo(t)
	prey := z.add(Beast{})
	z.add(Beast{Target: prey})
	z.tick(func() {})
	prey.Destroy(z.w)
	z.everything()
	equal(t, "the count", ask[status](z.client, "status").Types[0].Count, 1)
	z.refuses(http.StatusConflict, "call Sweep first", "save")
}

func TestLookingIsNoBoundary(t *testing.T) {
	z := newZoo(t)
	z.churn()
	visits := 0
	for range biota.All[Beast](z.w).Read() { // which panics if it resumes after one
		z.everything()
		visits++
	}
	equal(t, "the visits", visits, z.w.Len())
}

func TestTickOutsideTheHistoryIsRefused(t *testing.T) {
	z := newZoo(t)
	for range 25 {
		z.churn()
	}
	for _, at := range []string{"4", "26"} {
		z.refuses(http.StatusGone, "holds ticks 5 to 25", "status", "at", at)
	}
	z.refuses(http.StatusBadRequest, "give a whole number", "status", "at", "-1")
	equal(t, "what the oldest is compared with", ask[status](z.client, "status", "at", "5").Before, "")
	z.w.Reset()
	s := ask[status](z.client, "status")
	equal(t, "the span after a reset", [2]uint64{s.First, s.Last}, [2]uint64{})
}

func TestMemoryIncludesWhatObjectsPointAt(t *testing.T) {
	z := newZoo(t)
	for range 100 {
		z.add(Beast{Name: strings.Repeat("x", 10_000)})
	}
	if got := ask[status](z.client, "status").Types[0].Bytes; got < 1_000_000 || got > 1_100_000 {
		t.Errorf("100 names of 10,000 bytes take %d", got)
	}
}

func TestPointerCycleInAnObjectEndsEveryRequest(t *testing.T) {
	z := newZoo(t)
	link := new(Link)
	link.Left, link.Right = link, link
	biota.Create(z.w, Loop{}).Write(z.w).Left = link
	z.must("status")
	z.must("object", "id", "Loop#0.1")
	equal(t, "the matches", ask[tablePage](z.client, "table", "type", "Loop", "q", "nowhere", "sort", "Left").Total, 0)
	z.refuses(http.StatusInternalServerError, "cycle", "save")
	z.refuses(http.StatusConflict, "cycle", "edit", "id", "Loop#0.1", "path", ".Left", "text", "1")
}
