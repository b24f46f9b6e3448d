package transfer

import "github.com/biota/biota/rollback/internal/wire"

// Receiver gathers one save. Its memory follows what has arrived, not the size
// that a chunk claims.
type Receiver struct {
	tick       uint64
	exact      bool
	size       int                 // 0 before the first chunk
	data       []byte              // the chunks before next
	next       int                 // the first chunk missing
	outOfOrder [maxInFlight][]byte // later ones, by index, modulo maxInFlight
}

// Exactly returns a receiver for the save of one tick.
func Exactly(tick uint64) *Receiver { return &Receiver{tick: tick, exact: true} }

// AtLeast returns a receiver for a save of the given tick or any later one.
func AtLeast(tick uint64) *Receiver { return &Receiver{tick: tick} }

// Request returns what to ask the sender for.
func (r *Receiver) Request() wire.SaveRequest {
	request := wire.SaveRequest{Active: true, Tick: r.tick, Exact: r.exact, Next: uint64(r.next)}
	for i := range maxInFlight {
		if r.outOfOrder[(r.next+i)%maxInFlight] != nil {
			request.Received.Set(i)
		}
	}
	return request
}

// Add takes a chunk and reports whether it was of use. A chunk of a later save
// starts the transfer afresh.
func (r *Receiver) Add(c *wire.Chunk) bool {
	if c.Tick > r.tick && !r.exact {
		*r = Receiver{tick: c.Tick}
	}
	slot := &r.outOfOrder[c.Index%maxInFlight]
	if c.Tick != r.tick || r.size != 0 && c.Size != r.size || c.Index < r.next || c.Index >= r.next+maxInFlight || *slot != nil {
		return false
	}
	r.size, *slot = c.Size, append([]byte(nil), c.Data...)
	for slot = &r.outOfOrder[r.next%maxInFlight]; *slot != nil; slot = &r.outOfOrder[r.next%maxInFlight] {
		r.data, *slot = append(r.data, *slot...), nil
		r.next++
	}
	return true
}

// Done returns the save once it is whole.
func (r *Receiver) Done() (Save, bool) {
	return Save{r.tick, r.data}, r.size > 0 && len(r.data) == r.size
}
