package inspect

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
)

// slowScan lists the Beasts at a cost that makes a visit end after each. It must run
// under synctest, where sleeping only moves a fake clock.
func slowScan(t *testing.T, in *Inspector, frame func()) (names string, drifted bool) {
	r := &request{Inspector: in, ctx: t.Context(), timeline: in.timeline}
	done := make(chan error, 1)
	go func() {
		done <- r.scan(func(t objectType) bool { return t.name == "Beast" }, func(s source, id plan.ID, _ bool) bool {
			names += describe(s, id).Title
			time.Sleep(pollBudget + time.Millisecond)
			return true
		})
	}()
	for {
		select {
		case err := <-done:
			if err != nil {
				t.Fatal(err)
			}
			return names, r.drifted
		case <-time.After(time.Millisecond):
			before := len(names)
			if in.Poll(); len(names) > before+1 {
				t.Errorf("one Poll went on past its budget, to %q", names)
			}
			if len(names) > before {
				frame()
			}
		}
	}
}

func TestLongScanYieldsToTheGameAndSeesOneTick(t *testing.T) {
	synctest.Test(t, testLongScan)
}

func testLongScan(t *testing.T) {
	z := newZoo(t)
	for _, letter := range "abcd" {
		z.add(Beast{Name: string(letter)})
	}
	shout := func() {
		z.tick(func() {
			for _, b := range biota.All[Beast](z.w).Write() {
				b.Name = strings.ToUpper(b.Name)
			}
		})
	}
	names, drifted := slowScan(t, z.in, shout)
	equal(t, "with a history", names, "abcd")
	equal(t, "drifted with a history", drifted, false)

	z.history.Rewind(20)
	names, drifted = slowScan(t, New(z.w), shout)
	equal(t, "with none", names, "aBCD")
	equal(t, "drifted with none", drifted, true)
}
