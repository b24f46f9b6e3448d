package biota_test

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
)

// This file has the formula of docs/containers.md, written the slow and obvious way.

var hashPrime, hashBase = big.NewInt(1<<61 - 1), big.NewInt(0x1e3779b97f4a7c1a)

func hashTerm(encoding []byte) *big.Int { return new(big.Int).SetUint64(xxh3.Hash(encoding)) }

func hashOfElements[T any](elements []T, encode func(T) []byte) uint64 {
	sum, factor := new(big.Int), big.NewInt(1)
	for _, v := range elements {
		term := hashTerm(encode(v))
		term.Sub(term, hashTerm(encode(*new(T))))
		sum.Add(sum, term.Mul(term, factor))
		factor.Mod(factor.Mul(factor, hashBase), hashPrime)
	}
	return sum.Mod(sum, hashPrime).Uint64()
}

func obviousHashes(r *Realm) []uint64 {
	le, sum := binary.LittleEndian, new(big.Int)
	for k, v := range r.Scores.All() {
		bits := math.Float64bits(v)
		if math.IsNaN(v) {
			bits = 0x7ff8000000000000
		}
		sum.Add(sum, hashTerm(le.AppendUint64(le.AppendUint64(nil, uint64(k)), bits)))
	}
	return []uint64{
		uint64(r.Tiles.Bounds().Dx()), uint64(r.Tiles.Bounds().Dy()),
		hashOfElements(cellsOf(&r.Tiles), func(v int32) []byte { return le.AppendUint32(nil, uint32(v)) }),
		uint64(r.Log.Len()), hashOfElements(elementsOf(&r.Log), func(v string) []byte { return append([]byte{byte(len(v))}, v...) }),
		uint64(r.Scores.Len()), sum.Mod(sum, hashPrime).Uint64(),
	}
}

func cachedHashes(t *testing.T, r *Realm) []uint64 {
	data, f := new(plan.Encoder).AppendForChecksum(nil, plan.For[Realm](), unsafe.Pointer(r))
	equal(t, f, nil)
	words := make([]uint64, len(data)/8)
	_, err := binary.Decode(data, binary.LittleEndian, words)
	succeeds(t, err)
	return words
}

func TestContainerHashesFollowTheFormulaWhateverTheHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	realms := []Realm{{}, {Tiles: biota.NewGrid[int32](150, 111)}}
	equalSlices(t, cachedHashes(t, &realms[0]), obviousHashes(&realms[0])...)
	for round := range 30 {
		if round%5 == 0 {
			realms[0] = biota.Copy(realms[1])
		}
		r := &realms[random.IntN(2)]
		for range random.IntN(2000) {
			n := random.IntN(5)
			r.Tiles.Set(random.IntN(150), random.IntN(1+round*3), int32(n-2))
			if round%3 < 2 {
				r.Log.Push(word(n))
				r.Scores.Set(random.IntN(9000)-99, [...]float64{0, 1, -math.NaN(), 3, 4}[n])
			} else if r.Scores.Delete(random.IntN(9000)); n == 0 {
				r.Log.Pop()
			} else {
				r.Log.PopFront()
			}
		}
		equalSlices(t, cachedHashes(t, r), obviousHashes(r)...)
	}
}

// Replays store checksums, so these values can never change.
func TestContainerHashesAreFrozen(t *testing.T) {
	r := fullRealm(40)
	r.change(3)
	equalSlices(t, cachedHashes(t, &r), 40, 40, 542684282457343832, 100, 558056814667146983, 100, 1037441417182524037)
	equalSlices(t, cachedHashes(t, &r), obviousHashes(&r)...)
	w := worldWith[Realm](t)
	biota.Create(w, r)
	equal(t, w.Checksum(), 10588392983732154679)
}
