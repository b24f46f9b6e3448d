package stretch

// Package argon2 cannot be paused, and would hold a page's one thread for hundreds of
// milliseconds. This is the same function, RFC 9106, for one lane only and with a pause
// every few blocks. A test holds the two to the same keys.
//
// The library alone cannot do this. A chain of calls short enough for a frame would each
// use only a few MiB, and it is the memory that makes guessing costly. A Web Worker would
// need a second program, which every game's page would have to serve.
//
// Memory is a ring of 1 KiB blocks. Each is computed from the one before it and from an
// earlier one, which a counter picks in the first half of the first pass, and the data
// picks from then on. The key is a hash of the last block.

import (
	"encoding/binary"
	"math/bits"

	"golang.org/x/crypto/blake2b"
)

const (
	version   = 0x13
	typeID    = 2 // Argon2id
	segment   = kibibytes / 4
	blockSize = 1024
	words     = blockSize / 8
)

type block [words]uint64

var le = binary.LittleEndian

func (in input) deriveInSteps(pause func()) []byte {
	seed := appendWords(nil, 1, in.size, kibibytes, passes, version, typeID)
	for _, field := range [...]string{in.text, in.salt, "", ""} { // there is no secret or associated data
		seed = append(appendWords(seed, len(field)), field...)
	}
	first := blake2b.Sum512(seed)
	ring := make([]block, kibibytes)
	ring[0], ring[1] = firstBlock(first, 0), firstBlock(first, 1)

	var picks block
	for step := 2; step < passes*kibibytes; step++ {
		at := step % kibibytes
		previous := &ring[(step-1)%kibibytes]
		pick := previous[0]
		if step < 2*segment {
			if i := at % segment; i%words == 0 || step == 2 {
				picks = countedPicks(at/segment, 1+i/words)
			}
			pick = picks[at%segment%words]
		}
		ring[at].mixIn(previous, &ring[earlierBlock(step, uint32(pick))])
		if step%64 == 0 {
			pause()
		}
	}

	last := appendWords(nil, in.size)
	for _, word := range &ring[kibibytes-1] {
		last = le.AppendUint64(last, word)
	}
	hash, err := blake2b.New(in.size, nil)
	if err != nil {
		panic(err) // every caller's size is a constant
	}
	hash.Write(last)
	return hash.Sum(nil)
}

func appendWords(b []byte, ns ...int) []byte {
	for _, n := range ns {
		b = le.AppendUint32(b, uint32(n))
	}
	return b
}

// firstBlock is the first half of each hash in a chain, and all of the last.
func firstBlock(seed [blake2b.Size]byte, index int) (b block) {
	hash := blake2b.Sum512(appendWords(append(appendWords(nil, blockSize), seed[:]...), index, 0))
	var data []byte
	for len(data) < blockSize-len(hash) {
		data = append(data, hash[:len(hash)/2]...)
		hash = blake2b.Sum512(hash[:])
	}
	data = append(data, hash[:]...)
	for i := range b {
		b[i] = le.Uint64(data[8*i:])
	}
	return b
}

// countedPicks returns the nth batch of picks for a segment of the first pass.
func countedPicks(segment, n int) (picks block) {
	var zero, once block
	once.mixIn(&zero, &block{2: uint64(segment), 3: kibibytes, 4: passes, 5: typeID, 6: uint64(n)})
	picks.mixIn(&zero, &once)
	return picks
}

// earlierBlock maps a pick to a block, favouring recent ones. It never gives the previous
// block, nor one that this segment has yet to overwrite.
func earlierBlock(step int, pick uint32) int {
	choices := uint64(step - 1)
	if step >= kibibytes {
		choices = uint64(3*segment + step%segment - 1)
	}
	back := choices * (uint64(pick) * uint64(pick) >> 32) >> 32
	return (step - 2 - int(back)) % kibibytes
}

// mixIn XORs into b the compression of x and y.
func (b *block) mixIn(x, y *block) {
	var sum block
	for i := range sum {
		sum[i] = x[i] ^ y[i]
	}
	mixed := sum
	for row := range 8 {
		permute((*[16]uint64)(mixed[16*row:]))
	}
	for column := range 8 { // a column is two words wide
		var v [16]uint64
		for row := range 8 {
			v[2*row], v[2*row+1] = mixed[16*row+2*column], mixed[16*row+2*column+1]
		}
		permute(&v)
		for row := range 8 {
			mixed[16*row+2*column], mixed[16*row+2*column+1] = v[2*row], v[2*row+1]
		}
	}
	for i := range b {
		b[i] ^= sum[i] ^ mixed[i]
	}
}

// permute mixes the columns of a 4 by 4 square of words, and then its diagonals.
func permute(v *[16]uint64) {
	for i := range 8 {
		slant := i >> 2
		pa, pb, pc, pd := &v[i&3], &v[4+(i+slant)&3], &v[8+(i+2*slant)&3], &v[12+(i+3*slant)&3]
		a, b, c, d := *pa, *pb, *pc, *pd
		a = multiplyAdd(a, b)
		d = bits.RotateLeft64(d^a, -32)
		c = multiplyAdd(c, d)
		b = bits.RotateLeft64(b^c, -24)
		a = multiplyAdd(a, b)
		d = bits.RotateLeft64(d^a, -16)
		c = multiplyAdd(c, d)
		b = bits.RotateLeft64(b^c, -63)
		*pa, *pb, *pc, *pd = a, b, c, d
	}
}

func multiplyAdd(x, y uint64) uint64 { return x + y + 2*uint64(uint32(x))*uint64(uint32(y)) }
