package blocks

// A container's hash must depend on its contents alone, whatever the shape of its tree,
// and yet be put together from the cached hashes of its blocks. So each element gives a
// term, and the terms are combined in arithmetic modulo a prime. A map's hash is their
// sum. An array's is the polynomial sum of term(i) * base^i, where a zero element's term
// is 0: a missing block then adds nothing, and a block's hash does not depend on where
// the block is.
//
// Replays store checksums, so the formula must never change. docs/containers.md has it.

import "math/bits"

const (
	prime = 1<<61 - 1
	base  = 0x1e3779b97f4a7c1a // a primitive root, so its powers do not repeat
)

// baseSquared[k] is base^(2^k), and inverseBase is 1/base.
var (
	baseSquared = func() (powers [64]uint64) {
		powers[0] = base
		for k := 1; k < len(powers); k++ {
			powers[k] = multiply(powers[k-1], powers[k-1])
		}
		return powers
	}()
	inverseBase = power(base, prime-2)
)

func reduce(x uint64) uint64 {
	x = x&prime + x>>61
	return min(x, x-prime) // the difference wraps round if x is already reduced
}

func multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return reduce((high<<3 | low>>61) + low&prime)
}

func power(x, n uint64) uint64 {
	result := uint64(1)
	for ; n > 0; n, x = n/2, multiply(x, x) {
		if n%2 == 1 {
			result = multiply(result, x)
		}
	}
	return result
}

// Hasher hashes the rows of a block.
type Hasher interface {
	// HashRows returns a hash for each of the run's rows, which stays valid until the
	// next call, or nil if it fails. An array's runs have no keys.
	HashRows(r Run) []uint64
	// Scope is equal for Hashers that fail on the same rows. All give the same hashes,
	// but one from another scope is worked out again, so that it cannot hide a failure.
	Scope() uint64
}

// Hash returns the polynomial of a's elements, or false if h fails.
func (a *Array) Hash(h Hasher) (uint64, bool) {
	if a == nil {
		return 0, true
	}
	sum, ok := a.typ.hash(a.root, a.bits, h)
	return multiply(sum, power(inverseBase, a.front)), ok
}

func (t *ArrayType) hash(n *node, bits uint, h Hasher) (sum uint64, ok bool) {
	if n == nil {
		return 0, true
	}
	scope := h.Scope()
	if known := n.knownHash(scope); known != 0 {
		return known - 1, true
	}
	if bits == t.leafBits {
		if sum, ok = t.hashLeaf(n, h); !ok {
			return 0, false
		}
	} else {
		var parts [branchLen]uint64
		for i, child := range &n.branch().children { // by itself, so that the cache misses overlap
			if child != nil {
				parts[i] = child.knownHash(scope)
			}
		}
		for i, child := range &n.branch().children {
			if parts[i] != 0 {
				parts[i]--
			} else if parts[i], ok = t.hash(child, bits-branchBits, h); !ok {
				return 0, false
			}
		}
		sum = polynomial(parts[:], bits-branchBits)
	}
	n.keepHash(sum, scope)
	return sum, true
}

func (t *ArrayType) hashLeaf(n *node, h Hasher) (uint64, bool) {
	terms := h.HashRows(Run{Values: t.Zero(), Len: 1})
	if terms == nil {
		return 0, false
	}
	minusZero := prime - reduce(terms[0])
	if terms = h.HashRows(Run{Values: t.leaf.values.at(n, 0), Len: t.leaf.rows}); terms == nil {
		return 0, false
	}
	for i, term := range terms {
		terms[i] = reduce(reduce(term) + minusZero)
	}
	return polynomial(terms, 0), true
}

// polynomial returns the sum of terms[i] * base^(i<<spacing), and overwrites terms,
// whose length is a power of two. It joins them in pairs, since those products need not
// wait for one another.
func polynomial(terms []uint64, spacing uint) uint64 {
	for ; len(terms) > 1; terms, spacing = terms[:len(terms)/2], spacing+1 {
		x := baseSquared[spacing]
		for i := range len(terms) / 2 {
			terms[i] = reduce(terms[2*i] + multiply(terms[2*i+1], x))
		}
	}
	return terms[0]
}

// Hash returns the sum of the hashes of m's entries, or false if h fails.
func (m *Map) Hash(h Hasher) (uint64, bool) {
	if m.Len() == 0 {
		return 0, true
	}
	return m.typ.hash(m.root, m.height, h)
}

func (t *MapType) hash(n *node, level int, h Hasher) (sum uint64, ok bool) {
	scope := h.Scope()
	if known := n.knownHash(scope); known != 0 {
		return known - 1, true
	}
	if level == 0 {
		terms := h.HashRows(t.run(n, 0))
		if terms == nil {
			return 0, false
		}
		for _, term := range terms {
			sum = reduce(sum + reduce(term))
		}
	}
	for i := 0; level > 0 && i < n.len; i++ {
		part, ok := t.hash(*t.child(n, i), level-1, h)
		if !ok {
			return 0, false
		}
		sum = reduce(sum + part)
	}
	n.keepHash(sum, scope)
	return sum, true
}
