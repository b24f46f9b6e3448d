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
