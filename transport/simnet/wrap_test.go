package simnet_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

func TestWrapDelaysOnlyWhatItSends(t *testing.T) {
	n := simnet.New(1)
	inner, b := n.Join("a"), n.Join("b")
	a, err := simnet.Wrap(inner, simnet.Link{Delay: 60 * ms}, 1, n.Now)
	if err != nil {
		t.Fatal(err)
	}
	send(t, a, "b", "slow")
	send(t, b, "a", "fast")
	n.Advance(59 * ms)
	expect(t, a, "b:fast")
	expect(t, b)
	n.Advance(ms)
	expect(t, a)
	expect(t, b, "a:slow")

	send(t, a, "b", "last")
	a.SetLink(simnet.Link{Loss: 1})
	send(t, a, "b", "lost")
	a.Flush()
	expect(t, b, "a:last")
	if s := a.Stats(); s.Sent != 3 || s.Delivered != 2 || s.Lost != 1 {
		t.Errorf("%+v", s)
	}

	a.SetLink(simnet.Link{})
	inner.Close()
	if err := a.Send("b", nil); !errors.Is(err, transport.ErrClosed) {
		t.Errorf("the inner transport's error came out as %v", err)
	}
}

func TestABadLinkIsRefusedByName(t *testing.T) {
	n := simnet.New(1)
	for want, link := range map[string]simnet.Link{
		"delay is -1ms":      {Delay: -ms},
		"jitter":             {Jitter: math.MaxInt64},
		"loss is 15":         {Loss: 15},
		"duplication is NaN": {Duplicate: math.NaN()},
		"reordering is -0.1": {Reorder: -0.1},
	} {
		if _, err := simnet.Wrap(n.Join("a"), link, 1, n.Now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Wrap: %v, want %q", err, want)
		}
		func() {
			defer func() {
				if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("SetLink panicked with %v, want %q", err, want)
				}
			}()
			n.SetLink(link)
		}()
	}
}
