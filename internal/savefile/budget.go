package savefile

import (
	"fmt"
	"math"
)

// DefaultLimit is how much memory reading may take unless told otherwise.
const DefaultLimit = 1 << 30

// Budget is the memory that one read may still allocate. A few bytes of a file can
// declare gigabytes, so every allocation whose size comes from the file is charged
// here before it is made.
type Budget struct{ Left, limit int64 }

// NewBudget returns a Budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{min(limit, math.MaxInt), limit} }

// Spend takes n bytes, or returns [Budget.Exceeded].
func (b *Budget) Spend(n int64) error {
	if err := b.Check(n); err != nil {
		return err
	}
	b.Left -= n
	return nil
}

// Check is [Budget.Spend] for short-lived memory: it takes nothing.
func (b *Budget) Check(n int64) error {
	if n > b.Left {
		return b.Exceeded()
	}
	return nil
}

// Exceeded returns an [ErrTooLarge] that names the limit.
func (b *Budget) Exceeded() error {
	return fmt.Errorf("%w: it needs more than the limit of %d bytes of memory: if you trust the file, raise MaxBytes", ErrTooLarge, b.limit)
}

// Grow makes room for n more bytes in buf, and charges what it allocates.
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
