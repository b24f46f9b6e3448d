package inspect

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestPauseStepAndRewind(t *testing.T) {
	z := newZoo(t)
	z.churn()
	first := z.w.Checksum()
	z.churn()
	state := func() string {
		s := ask[status](z.client, "status")
		return fmt.Sprint(s.Tick, s.Paused, z.paused)
	}
	for _, c := range [][2]string{{"pause", "2 true true"}, {"resume", "2 false false"}, {"step", "3 true true"}, {"resume", "3 false false"}} {
		z.must(c[0])
		equal(t, "after "+c[0], state(), c[1])
	}
	z.refuses(http.StatusBadRequest, "nothing to rewind", "rewind")
	z.refuses(http.StatusBadRequest, "nothing to rewind", "rewind", "at", "3")
	z.refuses(http.StatusGone, "not in the history", "rewind", "at", "4")
	z.must("rewind", "at", "1")
	equal(t, "after the rewind", state(), "1 true true")
	equal(t, "the checksum", z.w.Checksum(), first)
}

func TestGameWithoutControlsSaysSo(t *testing.T) {
	z := newZoo(t)
	z.churn()
	in := New(z.w, History(z.history))
	for _, api := range []string{"pause", "resume", "step", "rewind"} {
		client{t, in, in.Poll}.refuses(http.StatusConflict, "inspect.Controls", api, "at", "0")
	}
	equal(t, "the tick", z.w.Tick(), 1)
}

func TestStepsErrorReachesThePage(t *testing.T) {
	z := newZoo(t)
	in := New(z.w, Controls(&z.paused, func() error { return errors.New("the disk is full") }))
	client{t, in, in.Poll}.refuses(http.StatusInternalServerError, "the disk is full", "step")
}

func TestMistakeInSettingUpPanicsWithTheRemedy(t *testing.T) {
	z := newZoo(t)
	for remedy, mistake := range map[string]func(){
		"biota.NewWorld": func() { New(nil) },
		"sim.NewHistory": func() { New(newZoo(t).w, History(z.history)) },
		"pause flag":     func() { Controls(nil, nil) },
		"at least 16":    func() { Token("short") },
		"letters":        func() { Token("long/enough/but/with/slashes") },
	} {
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, remedy) {
					t.Errorf("the panic %q lacks %q", message, remedy)
				}
			}()
			mistake()
		}()
	}
}

func TestStepPlaysAsManyTicksAsAsked(t *testing.T) {
	z := newZoo(t)
	z.must("step", "ticks", "10")
	for _, ticks := range []string{"0", "-1", "1001", "ten"} {
		z.refuses(http.StatusBadRequest, "from 1 to 1000", "step", "ticks", ticks)
	}
	equal(t, "the tick and the history", [2]int{int(z.w.Tick()), z.history.Len()}, [2]int{10, 10})
}

func TestHistoryThatSkipsTicksNamesOneTickThroughout(t *testing.T) {
	z := newZoo(t)
	id := name(z.add(Beast{}).ID())
	for z.w.Tick() < 35 {
		if z.w.Tick()%10 == 0 {
			z.history.Record()
		}
		z.w.EndTick()
	}
	for at, want := range map[string]string{"17": "10 10 20 tick 10", "30": "30 30 35 tick 30", "35": "35 35 35 tick 35", "oldest": "0 0 10 tick 0"} {
		s := ask[status](z.client, "status", "at", at)
		equal(t, "the status at "+at, fmt.Sprint(s.At, " ", s.Tick, " ", s.Next, " ", s.Label), want)
	}
	z.refuses(http.StatusConflict, "rewind to tick 10 first", "edit", "id", id, "path", ".Health", "text", "1", "at", "17")
	z.refuses(http.StatusConflict, "rewind to tick 10 first", "save", "at", "17")
	z.must("rewind", "at", "17")
	equal(t, "the tick after the rewind", z.w.Tick(), 10)
}

func TestOldestTickCanBeAskedForWhileTheGameRuns(t *testing.T) {
	z := newZoo(t)
	for range 25 {
		z.churn()
	}
	running := client{t, z.in, func() {
		if len(z.in.queue.jobs) > 0 {
			z.churn()
			z.in.Poll()
		}
	}}
	running.everything("at", "oldest")
	s := ask[status](running, "status", "at", "oldest")
	equal(t, "the tick", [2]uint64{s.At, s.First}, [2]uint64{z.w.Tick() - 20, z.w.Tick() - 20})
	z.refuses(http.StatusConflict, "the past cannot be edited", "edit", "at", "oldest")
	z.must("rewind", "at", "oldest")
	equal(t, "the tick after a rewind", z.w.Tick(), s.At)
}
