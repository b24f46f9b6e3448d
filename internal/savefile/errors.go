package savefile

import (
	"errors"
	"fmt"

	"github.com/biota/biota/internal/fileerr"
)

// The kinds of bad input, which package save exports and explains.
var (
	ErrEmpty    = fileerr.ErrEmpty
	ErrForeign  = fileerr.ErrForeign
	ErrCut      = fileerr.ErrCut
	ErrDamaged  = fileerr.ErrDamaged
	ErrNewer    = fileerr.ErrNewer
	ErrTooLarge = fileerr.ErrTooLarge
	ErrInvalid  = errors.New("the JSON save is not valid")
	ErrSchema   = errors.New("the save does not fit the schema")
)

// Damagedf returns an [ErrDamaged] with a cause.
func Damagedf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, args...))
}

// Mark is [fileerr.Mark].
func Mark(kind, err error) error { return fileerr.Mark(kind, err) }
