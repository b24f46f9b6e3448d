package play

import "errors"

// inspector is left out of the browser's build, which could not listen anyway.
type inspector[I comparable] struct{}

func newInspector[I comparable](string, Driver[I], Options) (*inspector[I], error) {
	return nil, errors.New("a game in a browser cannot serve the inspector: leave out -inspect, or run it on the desktop")
}

func (*inspector[I]) poll(func(player int) I, func()) {}

func (*inspector[I]) close() {}
