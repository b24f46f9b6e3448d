package store

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// maxListed is how many slots a batch can list.
const maxListed = 4 * pageSlots

// Batch is the next objects for a loop to visit: those of one page, or of several
// in one block. It is good while *LoopVersion equals SeenVersion.
type Batch struct {
	// Order lists Len slots, counted from the batch's first. For spans they are
	// in turn the start and the end of a run.
	Order [maxListed + 8]uint16
	Len   int

	// If Adjacent is not 0, the objects are that many slots in a row, and Order lists
	// only the first. Counting is much quicker than reading a list.
	Adjacent uintptr

	Slot    uint32         // the first
	ID      ID             // its identity, at generation 0
	Values  unsafe.Pointer // to its object
	Headers unsafe.Pointer // to its header

	LoopVersion *uint64
	SeenVersion uint64
}

// bitsOfByte lists the set bits of each byte.
var bitsOfByte = func() (table [256][8]uint16) {
	for b := range table {
		for n, rest := 0, uint(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[b][n] = uint16(bits.TrailingZeros(rest))
		}
	}
	return table
}()

// list adds to Order the set bits of mask, each plus first. It goes a byte at a time,
// with no branch that the pattern of holes could make the processor mispredict.
// Order must have room for a page.
func (b *Batch) list(first uint32, mask uint64) {
	const ones = 0x0001000100010001
	order, n, base := unsafe.Pointer(&b.Order), b.Len, uint64(first)*ones
	_ = b.Order[n+pageSlots]
	for range pageSlots / 8 {
		from, to := (*[16]byte)(unsafe.Pointer(&bitsOfByte[uint8(mask)])), (*[16]byte)(unsafe.Add(order, 2*n))
		binary.NativeEndian.PutUint64(to[:], binary.NativeEndian.Uint64(from[:])+base)
		binary.NativeEndian.PutUint64(to[8:], binary.NativeEndian.Uint64(from[8:])+base)
		n += bits.OnesCount8(uint8(mask))
		mask, base = mask>>8, base+8*ones
	}
	b.Len = n
}
