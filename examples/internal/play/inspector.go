//go:build !js

package play

import (
	"fmt"

	"github.com/biota/biota/inspect"
	"github.com/biota/biota/rollback"
)

// inspector is the -inspect flag at work. A nil one does nothing.
type inspector[I comparable] struct {
	web *inspect.Inspector

	// Those of the running Update, for a step that the page asks for.
	input  func(player int) I
	ticked func()
}

func newInspector[I comparable](name string, driver Driver[I], o Options) (*inspector[I], error) {
	in := new(inspector[I])
	opts := []inspect.Option{inspect.Title(name)}
	switch d := driver.(type) {
	case *Local[I]:
		opts = append(opts, inspect.History(d.History()), inspect.Controls(&d.Paused, func() error {
			if !d.Done() {
				d.Step(in.input)
				in.ticked()
			}
			return nil
		}))
	case interface{ Stats() rollback.Stats }:
		opts = append(opts, matchOptions(d.Stats)...)
	default:
		opts = append(opts, inspect.ReadOnly("a replay is playing"))
	}
	in.web = inspect.New(driver.World(), opts...)
	url, err := in.web.Listen(o.Inspect)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(o.Stdout, url)
	return in, nil
}

// matchOptions suit a network match, which an edit would split.
func matchOptions(stats func() rollback.Stats) []inspect.Option {
	var seen uint64
	return []inspect.Option{
		inspect.ReadOnly("this is a network match"),
		inspect.Plot("Round trip", "ms", func() (slowest float64) {
			for _, peer := range stats().Peers {
				slowest = max(slowest, 1000*peer.RoundTrip.Seconds())
			}
			return slowest
		}),
		inspect.Plot("Rollback depth", "ticks", func() (depth float64) {
			// Depth stays as it is until the next rollback.
			if s := stats(); s.Rollbacks != seen {
				seen, depth = s.Rollbacks, float64(s.Depth)
			}
			return depth
		}),
	}
}

func (in *inspector[I]) poll(input func(player int) I, ticked func()) {
	if in != nil {
		in.input, in.ticked = input, ticked
		in.web.Poll()
	}
}

func (in *inspector[I]) close() {
	if in != nil {
		in.web.Close()
	}
}
