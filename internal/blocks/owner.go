package blocks

import "sync/atomic"

// lastOwner numbers the owners. The numbers only decide when a block is copied, so
// their order never reaches a result.
var lastOwner atomic.Uint64

// ownership says which blocks a container may change in place: those marked with its
// number, provided that nobody else has seen them. Only a write changes the number,
// so any number of goroutines may copy the container or loop over it at once.
type ownership struct {
	owner uint64
	seen  atomic.Uint64 // by whom, under this number: seenByCopy, plus seenByLoop for each running loop
}

const (
	seenByCopy = 1
	seenByLoop = 2
)

// disown gives up every block.
func (o *ownership) disown() {
	o.owner = lastOwner.Add(1)
	o.seen.Store(0)
}

func (o *ownership) beforeWrite() {
	if o.seen.Load() != 0 {
		o.disown()
	}
}

func (o *ownership) share() {
	if o.seen.Load()&seenByCopy == 0 {
		o.seen.Or(seenByCopy)
	}
}

// pin keeps a container's blocks as they are while a loop reads them.
type pin struct {
	of    *ownership
	owner uint64
}

func (o *ownership) pin() pin {
	o.seen.Add(seenByLoop)
	return pin{o, o.owner}
}

// End ends the loop. If it is never called, as after a panic, that only makes the
// next writes copy their blocks once more.
func (p pin) End() {
	if p.of != nil && p.of.owner == p.owner {
		p.of.seen.Add(^uint64(seenByLoop - 1))
	}
}
