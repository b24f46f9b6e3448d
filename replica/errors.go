package replica

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/biota/biota/replica/internal/wire"
)

// The errors that end a client. Each comes wrapped, with its reason.
var (
	// ErrRefused means that the server will not have this client. The error also matches one of
	// [ErrFull], [ErrToken], [ErrVersion], [ErrKicked] and [ErrReplaced].
	ErrRefused = errors.New("replica: the server refused this client")
	// ErrTimeout means that the client did not get in, or that either end stopped hearing the other.
	ErrTimeout = errors.New("replica: timed out")
	// ErrClosed means that the server has stopped, or that this end was closed.
	ErrClosed = errors.New("replica: closed")
)

// The kinds of refusal. Each matches [ErrRefused] too.
var (
	// ErrFull means that every seat is taken. The token is not spent, so a new client can try it later.
	ErrFull = fmt.Errorf("%w: the room is full", ErrRefused)
	// ErrToken means that the token has been used or has expired. A new one may get in.
	ErrToken = fmt.Errorf("%w: its token is no longer good", ErrRefused)
	// ErrVersion means that the server runs another game, or another build of this one.
	ErrVersion = fmt.Errorf("%w: the client is another build than the server", ErrRefused)
	// ErrKicked means that the server has called [Server.Kick]. The text ends with the reason.
	ErrKicked = fmt.Errorf("%w: the player was kicked", ErrRefused)
	// ErrReplaced means that a newer client of the same user has taken over the seat.
	ErrReplaced = fmt.Errorf("%w: another client has come in under the same name", ErrRefused)
)

// Why [Client.Send] or [Server.Send] sent nothing. The client stays in.
var (
	// ErrTooLong means that the message takes over 64 KiB, or over 1 MiB in memory.
	ErrTooLong = errors.New("replica: the message is too long")
	// ErrTooFast means that 1,024 earlier messages are not yet acknowledged. Try after a later Update.
	ErrTooFast = errors.New("replica: too many messages")
)

var endingErrors = [...]error{
	wire.Kicked: ErrKicked, wire.TimedOut: ErrTimeout, wire.Stopped: ErrClosed,
	wire.Replaced: ErrReplaced, wire.Full: ErrFull, wire.BadToken: ErrToken, wire.OtherBuild: ErrVersion,
}

// goodbyeError returns the error with which a goodbye ends a client.
func goodbyeError(g wire.Goodbye) error {
	if g.Reason == "" {
		return endingErrors[g.Ending]
	}
	return fmt.Errorf("%w: %s", endingErrors[g.Ending], g.Reason)
}

// describe returns a goodbye in words for the server's log.
func describe(g wire.Goodbye) string {
	if refusal, ok := strings.CutPrefix(goodbyeError(g).Error(), ErrRefused.Error()+": "); ok {
		return refusal
	}
	return g.Reason
}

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
