package lobby

import "errors"

// What [ParseInvite] returns, beside [ErrVersion]. Here and below, the error that wraps
// one of these is fit to show to a player, and says what to do.
var (
	ErrMistyped = errors.New("the invite is mistyped")
	ErrCut      = errors.New("the invite is cut short")
)

// Why a guest does not get in, or is in no longer. [Lobby.Update] returns them.
var (
	// ErrStale means that no host answers to the invite, or that the host has replaced it.
	ErrStale = errors.New("the invite is stale")

	// ErrFull means that every seat is taken, or every place for a spectator.
	ErrFull = errors.New("the lobby is full")

	// ErrStarted means that a match is running, and has no seat for a latecomer.
	ErrStarted = errors.New("the match has started")

	// ErrVersion means that the host runs another game, or another version of this one.
	ErrVersion = errors.New("the host runs another game or version")

	// ErrKicked means that the host has called [Lobby.Kick] for this member.
	ErrKicked = errors.New("you were kicked from the lobby")

	// ErrReplaced means that the host has given this member's seat in a running match to
	// somebody else, while the member was away.
	ErrReplaced = errors.New("your seat was taken")

	// ErrHostLeft means that the host has closed the lobby.
	ErrHostLeft = errors.New("the host has left")

	// ErrHostSilent means that nothing has come from the host for Config.Timeout.
	ErrHostSilent = errors.New("the host does not answer")
)

// Why a call changed nothing. The lobby goes on.
var (
	ErrNotHost = errors.New("only the host can do that")
	ErrTooLong = errors.New("the message is too long")
	ErrTooFast = errors.New("too many messages")
)

var errEnded = errors.New("the lobby has ended")
