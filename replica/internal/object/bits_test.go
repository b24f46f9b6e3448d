package object

import (
	"math/rand/v2"
	"testing"
)

func TestChangesOfEveryLengthAreReadBackFromAnyBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var w bitWriter
		numbers := make([]int64, 1+rng.IntN(20))
		for i := range numbers {
			numbers[i] = int64(rng.Uint64()) >> rng.IntN(64)
			w.writeChange(numbers[i])
		}
		data := w.finish()
		for cut, wantOK := range []bool{true, false} {
			r := bitReader{data: data[:len(data)-cut]}
			for _, want := range numbers {
				if got := r.readChange(r.peek()); got != want && wantOK {
					t.Fatalf("%d was read as %d", want, got)
				}
			}
			if rest, ok := r.finish(); ok != wantOK || len(rest) > 0 {
				t.Fatalf("with %d bytes cut off, it reports %v and leaves %d", cut, ok, len(rest))
			}
		}
	}
}
