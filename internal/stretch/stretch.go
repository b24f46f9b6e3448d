// Package stretch turns typed text into a key, at a cost that slows guessing: Argon2id
// with 2 passes over 19 MiB in 1 lane.
package stretch

import (
	"slices"
	"sync"

	"golang.org/x/crypto/argon2"

	"github.com/biota/biota/internal/browser"
)

const passes, kibibytes = 2, 19 << 10

// remembered is how many keys are kept, so that a rematch or another Dial costs nothing.
const remembered = 8

type input struct {
	text, salt string
	size       int
}

type entry struct {
	input
	key func() []byte
}

var recent struct {
	sync.Mutex
	entries []entry // oldest first
}

// Key returns a key of size bytes, at most 64. In a browser it lets the page run meanwhile.
func Key(text, salt string, size int) []byte {
	return slices.Clone(entryFor(input{text, salt, size}).key())
}

func entryFor(in input) entry {
	recent.Lock()
	defer recent.Unlock()
	if i := slices.IndexFunc(recent.entries, func(e entry) bool { return e.input == in }); i >= 0 {
		return recent.entries[i]
	}
	if len(recent.entries) == remembered {
		recent.entries = slices.Delete(recent.entries, 0, 1)
	}
	e := entry{in, sync.OnceValue(in.derive)}
	recent.entries = append(recent.entries, e)
	return e
}

func (in input) derive() []byte {
	if browser.InPage {
		return in.deriveInSteps(new(browser.Pacer).Yield)
	}
	return argon2.IDKey([]byte(in.text), []byte(in.salt), passes, kibibytes, 1, uint32(in.size))
}
