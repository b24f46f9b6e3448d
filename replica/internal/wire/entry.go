package wire

// An entry says what one slot holds at a frame. It is a head, and then the object's
// difference from a baseline. Entries come in the order of their slots, and most are like
// the one before in all but the slot, so that the head is one byte.

import (
	"encoding/binary"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
)

// MaxHead is the most bytes that a head takes.
const MaxHead = 36

// Form is what an entry's difference starts from.
type Form byte

// The forms.
const (
	Gone    Form = iota // the slot holds nothing that the client may see, and no difference follows
	Whole               // the zero value
	Changed             // the entry of Age frames ago
	Moving              // that, carried on from the entry of Gap frames before it
)

// Context is what an entry has in common with the one before, unless its head says otherwise.
type Context struct {
	Number     int // of the type
	Form       Form
	Controlled bool
	Rested     bool // the baseline was still true one frame ago
	Age, Gap   uint64
}

// Head is the start of an entry.
type Head struct {
	Context
	Slot uint32
	Gen  uint32 // if Whole
}

const (
	formMask       = 3
	controlledFlag = 4
	restedFlag     = 8
	newTypeFlag    = 16
)

// Heads writes or reads the heads of one run of entries. The zero value is at its start.
type Heads struct {
	last Context
	next uint32 // the lowest slot that can follow
}

// Append appends the head of an entry that sorts after the last.
func (c *Heads) Append(dst []byte, h *Head) []byte {
	newType := h.Number != c.last.Number
	if newType {
		c.next = 0
	}
	if skipped := uint64(h.Slot-c.next) << 1; h.Context == c.last {
		dst = binary.AppendUvarint(dst, skipped)
	} else {
		dst = append(binary.AppendUvarint(dst, skipped|1), byte(h.Form)|packet.Flags(h.Controlled, h.Rested, newType)<<2)
		if newType {
			dst = binary.AppendUvarint(dst, uint64(h.Number))
		}
		if h.Form >= Changed {
			dst = binary.AppendUvarint(dst, h.Age)
		}
		if h.Form == Moving {
			dst = binary.AppendUvarint(dst, h.Gap)
		}
		c.last = h.Context
	}
	c.next = h.Slot + 1
	if h.Form == Whole {
		dst = binary.AppendUvarint(dst, uint64(h.Gen))
	}
	return dst
}

// Read reads a head whose type number is at most lastType, and returns what follows it.
func (c *Heads) Read(src []byte, lastType int, h *Head) (rest []byte, err error) {
	r := packet.NewReader(src)
	first := r.UpTo(2 * plan.MaxSlots)
	if first&1 != 0 {
		flags := r.Byte()
		context := Context{c.last.Number, Form(flags & formMask), flags&controlledFlag != 0, flags&restedFlag != 0, 0, 0}
		if flags&newTypeFlag != 0 {
			context.Number, c.next = int(r.UpTo(uint64(lastType))), 0
			r.Require(context.Number > c.last.Number)
		}
		if context.Form >= Changed {
			context.Age = r.Number()
			r.Require(context.Age > 0)
		}
		if context.Form == Moving {
			context.Gap = r.Number()
			r.Require(context.Gap > 0)
		}
		r.Require(flags < 2*newTypeFlag)
		c.last = context
	}
	*h = Head{Context: c.last, Slot: c.next + uint32(first>>1)}
	c.next = h.Slot + 1
	if h.Form == Whole {
		h.Gen = uint32(r.UpTo(plan.MaxGen))
		r.Require(h.Gen > 0)
	}
	r.Require(h.Number > 0 && h.Slot < plan.MaxSlots)
	return r.Rest(), r.End()
}
