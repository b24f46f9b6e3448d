// Package fileerr has the kinds of bad input that saves, logs and patches share. It is a
// package of its own so that the root package can use them without the save format.
package fileerr

import "errors"

// The kinds, which package save exports and explains.
var (
	ErrEmpty    = errors.New("the file is empty")
	ErrForeign  = errors.New("not a biota save")
	ErrCut      = errors.New("the save is cut short")
	ErrDamaged  = errors.New("the save is damaged")
	ErrNewer    = errors.New("the save is newer than this program")
	ErrTooLarge = errors.New("the save is too large")
)

// Mark makes err match kind in [errors.Is], and leaves its text as it is.
func Mark(kind, err error) error { return marked{err, kind} }

type marked struct{ error, kind error }

func (m marked) Error() string   { return m.error.Error() }
func (m marked) Unwrap() []error { return []error{m.error, m.kind} }
