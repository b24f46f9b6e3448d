package inspect

import (
	"iter"
	"math/bits"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/internal/view"
)

// source is one state: a live world, a snapshot of one, or a file. Types are
// identified by their numbers in IDs. What it returns is valid until the visit to the world ends.
type source interface {
	tick() uint64
	random() string
	types() []objectType // type n is at n-1

	live(number int) (slots slotBits, count int)
	bytes(number int) int64
	// state is as [store.Table.State], for any slot.
	state(number int, slot uint32) uint32

	// value and handles take an object that is live. handles leaves out the nil ones, and
	// with ownedOnly it may leave out the weak ones, and enters no container.
	value(id plan.ID) view.Value
	handles(dst []handle, id plan.ID, ownedOnly bool) []handle
}

type objectType struct {
	name          string
	singleton     bool
	handles, owns bool // it may hold them
	foreign       bool // only the other of two saves has it
}

type handle struct {
	id   plan.ID
	owns bool
}

// timeline is the states that can be scrubbed through. A state's key is its tick in
// a world, and its index among files.
type timeline interface {
	span() (first, last uint64)
	at(key uint64) (statePair, error)
}

// statePair is the state that the page shows, and the one that it is compared with.
type statePair struct {
	now, before       source // before may be nil
	label, beforeName string
	// key is that of now, which is below the one asked for if the history skips ticks.
	// next is that of the following state, or key again for the last.
	key, next uint64
}

func idInSlot(s source, number int, slot uint32) (id plan.ID, worldOwned bool) {
	state := s.state(number, slot)
	return plan.MakeID(number, slot, state&store.GenMask), state&store.WorldOwned != 0
}

func isKnown(s source, id plan.ID) bool { return id.Number() >= 1 && id.Number() <= len(s.types()) }

func isAlive(s source, id plan.ID) bool {
	return isKnown(s, id) && s.state(id.Number(), id.Slot())&^store.WorldOwned == id.Gen()
}

// find returns an object, or nil if it is not in s or there is no s.
func find(s source, id plan.ID) view.Value {
	if s == nil || !isAlive(s, id) {
		return nil
	}
	return s.value(id)
}

// typeNumber returns 0 if s has no such type.
func typeNumber(s source, name string) int {
	return 1 + slices.IndexFunc(s.types(), func(t objectType) bool { return t.name == name })
}

// findBefore returns the object that m.now calls id, as it is in m.before, whose types
// may be numbered differently.
func (m statePair) findBefore(id plan.ID) view.Value {
	if m.before == nil || !isKnown(m.now, id) {
		return nil
	}
	return find(m.before, plan.MakeID(typeNumber(m.before, m.now.types()[id.Number()-1].name), id.Slot(), id.Gen()))
}

func nameOf(s source, id plan.ID) string {
	if !isKnown(s, id) {
		return id.String()
	}
	return id.Named(s.types()[id.Number()-1].name)
}

var idSyntax = regexp.MustCompile(`(?s)^(.+)#(\d+)\.(\d+)$`)

// parseID is the inverse of nameOf. The object need not be alive.
func parseID(s source, text string) (plan.ID, error) {
	return parseIDWith(text, func(name string) int { return typeNumber(s, name) })
}

// parseIDWith takes a function that returns 0 for an unknown type.
func parseIDWith(text string, numberOf func(typeName string) int) (plan.ID, error) {
	if m := idSyntax.FindStringSubmatch(text); m != nil {
		number := numberOf(m[1])
		if number == 0 {
			return 0, errNoType(m[1])
		}
		slot, badSlot := strconv.ParseUint(m[2], 10, plan.TypeShift-plan.SlotShift)
		gen, badGen := strconv.ParseUint(m[3], 10, plan.SlotShift)
		if badSlot == nil && badGen == nil {
			return plan.MakeID(number, uint32(slot), uint32(gen)), nil
		}
	}
	return 0, errorWithStatus(http.StatusBadRequest, "%q is not a handle: write the type, slot and generation, as in Critter#12.1", text)
}

func errNoType(name string) error {
	return errorWithStatus(http.StatusNotFound, "there is no type named %q", name)
}

// slotBits has a bit for each slot.
type slotBits []uint64

// from yields the slots whose bits are set, from start on.
func (b slotBits) from(start uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		skip := uint64(1)<<(start%64) - 1
		for i := int(start / 64); i < len(b); i, skip = i+1, 0 {
			for word := b[i] &^ skip; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// after yields the slots whose bits are set, but for the first n of them.
func (b slotBits) after(n int) iter.Seq[uint32] {
	for i, word := range b {
		if count := bits.OnesCount64(word); n >= count {
			n -= count
			continue
		}
		for range n {
			word &= word - 1
		}
		return b.from(uint32(i*64 + bits.TrailingZeros64(word)))
	}
	return slotBits{}.from(0)
}
