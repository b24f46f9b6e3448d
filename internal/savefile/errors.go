package savefile

import (
	"errors"
	"fmt"
)

// The kinds of bad input, which package save exports and explains.
var (
	ErrEmpty    = errors.New("the file is empty")
	ErrForeign  = errors.New("not a biota save")
	ErrCut      = errors.New("the save is cut short")
	ErrDamaged  = errors.New("the save is damaged")
	ErrNewer    = errors.New("the save is newer than this program")
	ErrTooLarge = errors.New("the save is too large")
	ErrInvalid  = errors.New("the JSON save is not valid")
	ErrSchema   = errors.New("the save does not fit the schema")
)

// Damagedf returns an [ErrDamaged] with a cause.
func Damagedf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, args...))
}

// Mark makes err match kind in [errors.Is], and leaves its text as it is.
func Mark(kind, err error) error { return marked{err, kind} }

type marked struct{ error, kind error }

func (m marked) Error() string   { return m.error.Error() }
func (m marked) Unwrap() []error { return []error{m.error, m.kind} }
