//go:build !js

package inspector

import (
	"fmt"

	"github.com/biota/biota/inspect"
	"github.com/biota/biota/play"
	"github.com/biota/biota/rollback"
)

// Serve is for [play.Game.Inspector]. It serves the inspector at Options.Inspect, and prints
// its URL. Only a local game can be paused, stepped and edited.
func Serve[I comparable](s *play.Session[I]) (play.Tool, error) {
	t := new(tool)
	opts := []inspect.Option{inspect.Title(s.Game().Rules.Name)}
	switch local := s.Local(); {
	case local != nil:
		opts = append(opts, inspect.History(local.History()), inspect.Controls(&local.Paused, func() error {
			t.step()
			return nil
		}))
	case s.Playback() != nil:
		opts = append(opts, inspect.ReadOnly("a replay is playing"))
	default:
		opts = append(opts, inspect.ReadOnly("this is a network match"))
		if s.Match() != nil || s.Lobby() != nil {
			opts = append(opts, plots(s)...)
		}
	}
	t.Inspector = inspect.New(s.World(), opts...)
	url, err := t.Listen(s.Options().Inspect)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(s.Options().Stdout, url)
	return t, nil
}

type tool struct {
	*inspect.Inspector
	step func() // that of the running Poll
}

func (t *tool) Poll(step func()) {
	t.step = step
	t.Inspector.Poll()
}

// plots chart a rollback match.
func plots[I comparable](s *play.Session[I]) []inspect.Option {
	stats := func() rollback.Stats {
		if match := s.Match(); match != nil {
			return match.Stats()
		}
		return rollback.Stats{} // in the lobby
	}
	var seen uint64
	return []inspect.Option{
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
