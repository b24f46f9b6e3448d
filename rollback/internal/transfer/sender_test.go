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
	for _, size := range []int{1, wire.PieceSize, wire.PieceSize + 1, 3*window*wire.PieceSize - 5} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		s, r, sent := &Sender{Save: Save{7, data}}, AtLeast(3), 0
		for now := time.Second; ; now += 16 * time.Millisecond {
			want := r.Want()
			for piece, ok := s.Next(now, 100*time.Millisecond, &want); ok; piece, ok = s.Next(now, 100*time.Millisecond, &want) {
				if sent++; rng.IntN(4) > 0 && !r.Add(&piece) {
					t.Fatalf("piece %d was sent again after it had arrived", piece.Index)
				}
			}
			if most := int((now-time.Second)/spacing) + burst + 1; sent > most || now > 10*time.Second {
				t.Fatalf("%d pieces were sent by %v", sent, now)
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

func TestPiecesOfDifferentSavesNeverMix(t *testing.T) {
	piece := func(tick uint64, index int) *wire.Piece {
		return &wire.Piece{Tick: tick, Size: 2 * wire.PieceSize, Index: index, Data: bytes.Repeat([]byte{byte(tick)}, wire.PieceSize)}
	}
	for want, r := range map[uint64]*Receiver{5: Exactly(5), 6: AtLeast(5)} {
		for _, p := range []*wire.Piece{piece(4, 0), piece(5, 1), piece(6, 0), piece(5, 0), piece(6, 1)} {
			r.Add(p)
		}
		if got, done := r.Done(); !done || got.Tick != want || bytes.Count(got.Data, []byte{byte(want)}) != 2*wire.PieceSize {
			t.Errorf("got tick %d, want %d; done: %v", got.Tick, want, done)
		}
	}
}
