package wire

// PieceSize is the length of every piece of a save but the last.
const PieceSize = 1024

// MaxSave is the size of the largest save that can be sent.
const MaxSave = 16 << 20

// Piece is a part of a saved world.
type Piece struct {
	Tick  uint64
	Size  int // of the whole save
	Index int
	Data  []byte
}

// Pieces returns the number of pieces in a save of the given size.
func Pieces(size int) int { return (size + PieceSize - 1) / PieceSize }

// Append encodes p.
func (p *Piece) Append(dst []byte) []byte {
	return append(appendNumbers(append(dst, KindPiece), p.Tick, uint64(p.Size), uint64(p.Index)), p.Data...)
}

// Decode replaces p. Data points into src.
func (p *Piece) Decode(src []byte) error {
	r := reader{rest: src}
	r.require(r.byte() == KindPiece)
	*p = Piece{Tick: r.number(), Size: int(r.upTo(MaxSave)), Index: int(r.upTo(MaxSave / PieceSize))}
	r.require(p.Index < Pieces(p.Size))
	p.Data = r.bytes(min(PieceSize, p.Size-p.Index*PieceSize))
	return r.end()
}
