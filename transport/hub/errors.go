package hub

import (
	"errors"
	"strings"
)

var errBacklog = errors.New("hub: the packet was dropped: packets are sent faster than the path takes them")

// reword turns an error of package ws or relay into one of this package, whose users know of no
// relay and no room. err may be nil.
func reword(err error) error {
	if err == nil {
		return nil
	}
	return reworded{err}
}

type reworded struct{ error }

var rewording = strings.NewReplacer(
	`ws: room "`+roomName+`" at `, "hub: ", "the relay", "the server", "a biota relay", "a biota hub", "a relay's", "a server's",
)

func (r reworded) Error() string {
	text := rewording.Replace(r.error.Error())
	for _, prefix := range []string{"ws: ", "relay: "} {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return "hub: " + rest
		}
	}
	return text
}

func (r reworded) Unwrap() error { return r.error }
