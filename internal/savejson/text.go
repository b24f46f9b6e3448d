package savejson

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/biota/biota/internal/savefile"
)

var errNotJSON = fmt.Errorf("%w: it starts neither as a binary save nor as a JSON object", savefile.ErrForeign)

// maxText keeps positions within 32 bits, also once UTF-16 has become UTF-8.
const maxText = math.MaxInt32 / 2

var errTooLong = fmt.Errorf("%w: JSON is limited to 1 GiB: use the binary format", savefile.ErrTooLarge)

// readAll joins pieces, since a buffer that doubles may stay half empty. It gives
// up early on what does not start as a JSON save can.
func readAll(src io.Reader, budget *savefile.Budget) ([]byte, error) {
	const firstPiece, largestPiece = 512, 1 << 20
	var pieces [][]byte
	length := 0
	for size, ended := firstPiece, false; !ended; size = min(2*size, largestPiece) {
		piece, n := make([]byte, size), 0
		for n < size && !ended { // not ReadFull, which would hide an ErrUnexpectedEOF of src's own
			more, err := src.Read(piece[n:])
			if ended = errors.Is(err, io.EOF); err != nil && !ended {
				return nil, err
			}
			n += more
		}
		if pieces == nil && !ended && isForeign(toUTF8(piece)) {
			return nil, errNotJSON
		}
		if pieces, length = append(pieces, piece[:n]), length+n; length > maxText {
			return nil, errTooLong
		}
		if err := budget.Holds(2 * int64(length)); err != nil {
			return nil, err
		}
	}
	return bytes.Join(pieces, nil), budget.Spend(int64(length))
}

// readText returns src as UTF-8 with no BOM.
func readText(src io.Reader, budget *savefile.Budget) ([]byte, error) {
	raw, err := readAll(src, budget)
	if err != nil {
		return nil, err
	}
	if width, _ := encodingOf(raw); width > 1 {
		if err := budget.Spend(int64(len(raw))); err != nil {
			return nil, err
		}
	}
	text := bytes.TrimRight(toUTF8(raw), "\x1a") // DOS's end of file
	if isForeign(text) {
		return nil, errNotJSON
	}
	mendLineEnds(text)
	return text, nil
}

func isForeign(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && text[0] != '{' && text[0] != '/'
}

// encodingOf tells UTF-8, UTF-16 and UTF-32 apart by the first character, which
// is a BOM or ASCII.
func encodingOf(raw []byte) (width int, order binary.ByteOrder) {
	starts := func(unit uint32) bool { return unit == 0xfeff || 0 < unit && unit < utf8.RuneSelf }
	for _, width := range [...]int{4, 2} {
		for _, order := range [...]binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			if len(raw) >= width && starts(unitAt(raw, width, order)) {
				return width, order
			}
		}
	}
	return 1, nil
}

func unitAt(raw []byte, width int, order binary.ByteOrder) uint32 {
	if width == 2 {
		return uint32(order.Uint16(raw))
	}
	return order.Uint32(raw)
}

// toUTF8 turns what is not a character into a byte that is not UTF-8, for the
// parser to point at.
func toUTF8(raw []byte) []byte {
	text := raw
	if width, order := encodingOf(raw); width > 1 {
		text = make([]byte, 0, len(raw)/width)
		for ; len(raw) >= width; raw = raw[width:] {
			r := rune(unitAt(raw, width, order))
			if utf16.IsSurrogate(r) && width == 2 && len(raw) >= 4 {
				if pair := utf16.DecodeRune(r, rune(order.Uint16(raw[2:]))); pair != utf8.RuneError {
					r, raw = pair, raw[2:]
				}
			}
			if utf8.ValidRune(r) {
				text = utf8.AppendRune(text, r)
			} else {
				text = append(text, 0xff)
			}
		}
	}
	return bytes.TrimLeft(text, "\ufeff")
}

// mendLineEnds makes a lone CR end a line, and so a comment.
func mendLineEnds(text []byte) {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return
		}
		if !bytes.HasPrefix(text[i:], []byte("\r\n")) {
			text[i] = '\n'
		}
		text = text[i+1:]
	}
}
