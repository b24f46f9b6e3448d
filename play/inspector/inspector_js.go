package inspector

import (
	"errors"

	"github.com/biota/biota/play"
)

// Serve returns an error, since a browser cannot listen.
func Serve[I comparable](*play.Session[I]) (play.Tool, error) {
	return nil, errors.New("a game in a browser cannot serve the inspector: leave out -inspect, or run it on the desktop")
}
