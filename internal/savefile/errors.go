package savefile

import (
	"errors"
	"fmt"
	"math"
)

// The kinds of bad input, which package save exports and explains.
var (
	ErrEmpty     = errors.New("the file is empty")
	ErrForeign   = errors.New("not a biota save")
	ErrTruncated = errors.New("the save is cut short")
	ErrDamaged   = errors.New("the save is damaged")
	ErrNewer     = errors.New("the save is newer than this program")
	ErrTooLarge  = errors.New("the save is too large")
	ErrInvalid   = errors.New("the JSON save is not valid")
	ErrSchema    = errors.New("the save does not fit the schema")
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

// DefaultLimit is how much memory reading may take unless told otherwise.
const DefaultLimit = 1 << 30

// Budget is the memory that one read may still allocate. Whatever a file can
// make large is paid for before it is allocated.
type Budget struct{ Left, limit int64 }

// NewBudget returns a Budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{min(limit, math.MaxInt), limit} }

// Spend takes n bytes, or returns [Budget.Exceeded].
func (b *Budget) Spend(n int64) error {
	if n > b.Left {
		return b.Exceeded()
	}
	b.Left -= n
	return nil
}

// Exceeded returns an [ErrTooLarge] that names the limit.
func (b *Budget) Exceeded() error {
	return fmt.Errorf("%w: it needs more than the limit of %d bytes of memory: if you trust the file, raise MaxBytes", ErrTooLarge, b.limit)
}

// Grow makes room for n more bytes in buf, and pays for them.
func (b *Budget) Grow(buf []byte, n int) ([]byte, error) {
	need := int64(len(buf)) + int64(n)
	if need <= int64(cap(buf)) {
		return buf, nil
	}
	size := max(need, min(2*int64(cap(buf)), int64(cap(buf))+b.Left/2))
	if err := b.Spend(size - int64(cap(buf))); err != nil {
		return buf, err
	}
	return append(make([]byte, 0, size), buf...), nil
}
