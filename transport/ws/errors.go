package ws

import (
	"errors"

	"github.com/biota/biota/transport/internal/frame"
)

// Errors that [Conn.Err], [Conn.Wait] and [Conn.Send] wrap.
var (
	// ErrConnecting means that the first attempt to join is under way.
	ErrConnecting = errors.New("still connecting")

	// ErrFull means that the room or the relay is at a limit. The Conn keeps trying.
	ErrFull = errors.New("no place is free")

	// ErrReplaced means that a newer client has joined under this name. The Conn has stopped.
	ErrReplaced = errors.New("replaced")

	// ErrProtocol means that the server is not a relay of this version. The Conn has stopped.
	ErrProtocol = errors.New("incompatible")
)

// refusal is the relay's reason for ending a connection.
type refusal struct {
	code frame.Code
	text string
}

func (r refusal) Error() string { return r.text }

func (r refusal) Unwrap() error {
	switch r.code {
	case frame.Full:
		return ErrFull
	case frame.Replaced:
		return ErrReplaced
	case frame.Invalid:
		return ErrProtocol
	}
	return nil
}

// isPermanent reports whether trying again would be useless or harmful.
func isPermanent(err error) bool { return errors.Is(err, ErrReplaced) || errors.Is(err, ErrProtocol) }
