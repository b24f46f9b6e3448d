package replica

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// The errors that end a client. Each comes wrapped, with its reason.
var (
	// ErrRefused means that the server will not have this client: the room is full, the client was
	// kicked or replaced, its token is spent or expired, or it is another build of the game.
	ErrRefused = errors.New("replica: the server refused this client")
	// ErrTimeout means that the client did not get in, or that either end stopped hearing the other.
	ErrTimeout = errors.New("replica: timed out")
	// ErrClosed means that the server has stopped, or that this end was closed.
	ErrClosed = errors.New("replica: closed")
)

// catchPanic, if deferred, turns a panic into an error.
func catchPanic(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("replica: the room has ended in a panic: %w\n\n%s", cause, debug.Stack())
	default:
		*err = fmt.Errorf("replica: the room has ended in a panic: %v\n\n%s", cause, debug.Stack())
	}
}
