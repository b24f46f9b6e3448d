package plan

import "fmt"

// ID names one object for one life: from the top, 14 bits of type, 26 of slot
// and 24 of generation. Types and generations count from 1, so 0 is nil and
// IDs sort by type name, then slot.
type ID uint64

// The layout of an ID and the limits that follow from it.
const (
	SlotShift = 24
	TypeShift = 50

	MaxGen   = 1<<SlotShift - 1
	MaxSlots = 1 << (TypeShift - SlotShift)
	MaxTypes = 1<<(64-TypeShift) - 1
)

// MakeID joins a type's number, a slot and a generation.
func MakeID(number int, slot, gen uint32) ID {
	return ID(number)<<TypeShift | ID(slot)<<SlotShift | ID(gen)
}

// Number is the type's number: 1 plus its index in [Schema.Objects].
func (id ID) Number() int { return int(id >> TypeShift) }

// Slot is the object's place in its table.
func (id ID) Slot() uint32 { return uint32(id>>SlotShift) & (MaxSlots - 1) }

// Gen tells apart the objects that have used one slot.
func (id ID) Gen() uint32 { return uint32(id) & MaxGen }

// Named prints the ID as name#slot.generation.
func (id ID) Named(name string) string {
	if id == 0 {
		return "nil"
	}
	return fmt.Sprintf("%s#%d.%d", name, id.Slot(), id.Gen())
}

// String prints the ID with its type's number in place of a name.
func (id ID) String() string { return id.Named(fmt.Sprint(id.Number())) }
