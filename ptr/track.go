package ptr

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

const trackingHint = "ptr.SetTracking(true) finds the call at fault"

// tracking has bit 0 from SetTracking, plus 2 for each running CheckLeaks.
var tracking atomic.Int32

func isTracking() bool { return tracking.Load() != 0 }

// SetTracking turns tracking on or off for the values made from now on, and
// returns the old setting. It is off by default.
//
// Each owner of a tracked value records the stack that made it, and then the one
// that released it. Any later use of that owner, through a copy too, panics and
// shows both. Making or releasing such an owner allocates and takes a lock.
func SetTracking(on bool) (was bool) {
	if on {
		return tracking.Or(1)&1 != 0
	}
	return tracking.And(^1)&1 != 0
}

// Owner describes one unreleased owner of a tracked value.
type Owner struct {
	Type  string // of the value, as New was given it
	Value uint64 // a serial number that the owners of one value share
	Stack string // where the owner was made
	Cache bool   // the owner belongs to a Cache, whose Trim or Close releases it
}

// String returns the type, the serial number and the stack.
func (o Owner) String() string {
	who := "owner"
	if o.Cache {
		who = "a Cache, as owner"
	}
	return fmt.Sprintf("%s of %s #%d, made at\n%s", who, o.Type, o.Value, o.Stack)
}

// Live lists the unreleased owners of all tracked values, oldest first. At the
// end of a program, these are its leaks.
func Live() []Owner { return describe(tokensSince(0)) }

// A token stands for one owner of a tracked value, and its borrowed copies share it.
// It is never
// reused, so a stale copy finds its own release however long ago that was.
type token struct {
	block      *block
	serial     uint64
	made       stack
	released   atomic.Pointer[stack]
	cache      atomic.Bool
	prev, next *token // the value's unreleased tokens, under registry.mu
}

// registry holds every unreleased token.
var registry = struct {
	mu     sync.Mutex
	serial uint64
	values uint32
	newest map[*block]*token
}{newest: map[*block]*token{}}

func newToken(b *block) *token {
	t := &token{block: b, made: callers()}
	registry.mu.Lock()
	defer registry.mu.Unlock()
	registry.serial++
	t.serial = registry.serial
	if b.serial == 0 {
		registry.values++
		b.serial = registry.values
	}
	if t.next = registry.newest[b]; t.next != nil {
		t.next.prev = t
	}
	registry.newest[b] = t
	return t
}

// markReleased marks t as released, and panics if it was already.
func (t *token) markReleased() {
	if !t.released.CompareAndSwap(nil, new(callers())) {
		panic(t.releasedMessage("Release"))
	}
	registry.mu.Lock()
	defer registry.mu.Unlock()
	if t.next != nil {
		t.next.prev = t.prev
	}
	switch {
	case t.prev != nil:
		t.prev.next = t.next
	case t.next != nil:
		registry.newest[t.block] = t.next
	default:
		delete(registry.newest, t.block)
	}
	t.prev, t.next = nil, nil
}

func (t *token) releasedMessage(call string) string {
	return fmt.Sprintf("ptr: %s on a released owner of a %s: a copy only borrows, so Clone what must outlive its owner\nfirst released at\n%smade at\n%s",
		call, t.block.content.typeName(), t.released.Load(), t.made)
}

func ownersOf(b *block) []Owner {
	if b == nil || !b.tracked {
		return nil
	}
	var tokens []*token
	registry.mu.Lock()
	for t := registry.newest[b]; t != nil; t = t.next {
		tokens = append(tokens, t)
	}
	registry.mu.Unlock()
	slices.Reverse(tokens)
	return describe(tokens)
}

// tokensSince returns the unreleased tokens made after a serial, oldest first.
func tokensSince(serial uint64) []*token {
	var tokens []*token
	registry.mu.Lock()
	for _, t := range registry.newest {
		for ; t != nil && t.serial > serial; t = t.next {
			tokens = append(tokens, t)
		}
	}
	registry.mu.Unlock()
	slices.SortFunc(tokens, func(a, b *token) int { return cmp.Compare(a.serial, b.serial) })
	return tokens
}

func describe(tokens []*token) []Owner {
	var owners []Owner
	for _, t := range tokens {
		owners = append(owners, Owner{t.block.content.typeName(), uint64(t.block.serial), t.made.String(), t.cache.Load()})
	}
	return owners
}

// manualTokens are the tokens made by Counted.Retain. A Release cannot say which Retain
// it undoes, so it takes the latest.
type manualTokens struct {
	mu     sync.Mutex
	tokens []*token
	popped *token
}

func (m *manualTokens) push(t *token) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tokens = append(m.tokens, t)
}

func (m *manualTokens) pop() *token {
	m.mu.Lock()
	defer m.mu.Unlock()
	last := len(m.tokens) - 1
	m.popped, m.tokens = m.tokens[last], m.tokens[:last]
	return m.popped
}

// lastRelease returns the end of a panic's message. m may be nil.
func (m *manualTokens) lastRelease() string {
	if m == nil {
		return ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.popped == nil || m.popped.released.Load() == nil {
		return ""
	}
	return "\nlast released at\n" + m.popped.released.Load().String()
}
