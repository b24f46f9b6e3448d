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

// readText returns src as UTF-8 with no BOM. It gives up early on what does not
// start as a JSON save can.
func readText(src io.Reader, budget *savefile.Budget) ([]byte, error) {
	const firstLook = 512
	var raw []byte
	for looked := false; ; {
		var err error
		if raw, err = budget.Grow(raw, firstLook); err != nil {
			return nil, err
		}
		n, err := src.Read(raw[len(raw):cap(raw)])
		raw = raw[:len(raw)+n]
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if !looked && len(raw) >= firstLook {
			if looked = true; isForeign(toUTF8(raw[:firstLook])) {
				return nil, errNotJSON
			}
		}
	}
	if len(raw) > math.MaxInt32/2 {
		return nil, fmt.Errorf("%w: JSON is limited to 1 GiB: use the binary format", savefile.ErrTooLarge)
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
