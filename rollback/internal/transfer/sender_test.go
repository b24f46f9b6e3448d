package transfer

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/biota/biota/rollback/internal/wire"
)

func TestSaveArrivesWholeThroughLossAtALimitedRate(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, size := range []int{1, wire.ChunkSize, wire.ChunkSize + 1, 3*maxInFlight*wire.ChunkSize - 5} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		s, r, sent := &Sender{Save: Save{7, data}}, AtLeast(3), 0
		for now := time.Second; ; now += 16 * time.Millisecond {
			request := r.Request()
			for chunk := range s.Due(now, Path{RetryAfter: 100 * time.Millisecond, Loss: 0.25}, &request) {
				if sent++; rng.IntN(4) > 0 && !r.Add(&chunk) {
					t.Fatalf("chunk %d was sent again after it had arrived", chunk.Index)
				}
			}
			if most := int(maxRate * (now - time.Second + maxBurst).Seconds()); sent > most || now > 10*time.Second {
				t.Fatalf("%d chunks were sent by %v", sent, now)
			}
			if got, done := r.Done(); done {
				if got.Tick != 7 || !bytes.Equal(got.Data, data) {
					t.Errorf("%d bytes came as %d, of tick %d", size, len(got.Data), got.Tick)
				}
				break
			}
		}
	}
}

func TestChunksOfDifferentSavesNeverMix(t *testing.T) {
	chunk := func(tick uint64, index int) *wire.Chunk {
		return &wire.Chunk{Tick: tick, Size: 2 * wire.ChunkSize, Index: index, Data: bytes.Repeat([]byte{byte(tick)}, wire.ChunkSize)}
	}
	for want, r := range map[uint64]*Receiver{5: Exactly(5), 6: AtLeast(5)} {
		for _, p := range []*wire.Chunk{chunk(4, 0), chunk(5, 1), chunk(6, 0), chunk(5, 0), chunk(6, 1)} {
			r.Add(p)
		}
		if got, done := r.Done(); !done || got.Tick != want || bytes.Count(got.Data, []byte{byte(want)}) != 2*wire.ChunkSize {
			t.Errorf("got tick %d, want %d; done: %v", got.Tick, want, done)
		}
	}
}
