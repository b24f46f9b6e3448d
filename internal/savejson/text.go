package savejson

// This file turns a file's bytes into the one form that the parser reads: UTF-8
// with no BOM, comments or trailing commas, and with LF ending every line.
// Comments and commas are overwritten with spaces, in place, so a large file is
// not copied and every other byte keeps its line and column for error messages.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/biota/biota/internal/savefile"
)

// maxText keeps positions within 32 bits, also once UTF-16 has become UTF-8.
const maxText = math.MaxInt32 / 2

const notUnicode = "the text is not valid Unicode: save the file as UTF-8"

var (
	errNotJSON = fmt.Errorf("%w: it starts neither as a binary save nor as a JSON object", savefile.ErrForeign)
	errTooLong = fmt.Errorf("%w: JSON is limited to 1 GiB: use the binary format", savefile.ErrTooLarge)
)

// source is normalized text.
type source struct {
	text []byte

	// continuations has a bit for each byte that was not the first of its
	// character, since the text no longer shows that where a comment was. It is
	// nil for ASCII.
	continuations []byte
}

// readSource reads all of src and normalizes it.
func readSource(src io.Reader, budget *savefile.Budget) (s source, err error) {
	raw, err := readAll(src, budget)
	if err != nil {
		return s, err
	}
	if encodingOf(raw) != nil {
		if err := budget.Spend(int64(len(raw))); err != nil {
			return s, err
		}
	}
	text, invalidAt := toUTF8(raw)
	s.text = bytes.TrimRight(text, "\x1a") // DOS's end of file
	if isForeign(s.text) {
		return s, errNotJSON
	}
	replaceLoneCRs(s.text)
	s.continuations = findContinuations(s.text)
	if invalidAt >= 0 {
		return s, s.errorAt(invalidAt, notUnicode)
	}
	if hasComment(s.text) || hasCommaBefore(s.text, '}') || hasCommaBefore(s.text, ']') {
		s.text = jsonc.ToJSONInPlace(s.text)[:len(s.text)] // which adds a byte if the text ends with /*
	}
	return s, budget.Spend(int64(len(s.continuations)))
}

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
		if pieces == nil && !ended {
			if start, _ := toUTF8(piece); isForeign(start) {
				return nil, errNotJSON
			}
		}
		if pieces, length = append(pieces, piece[:n]), length+n; length > maxText {
			return nil, errTooLong
		}
		if err := budget.Check(2 * int64(length)); err != nil {
			return nil, err
		}
	}
	return bytes.Join(pieces, nil), budget.Spend(int64(length))
}

func isForeign(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && text[0] != '{' && text[0] != '/'
}

// encodingOf returns nil for UTF-8. JSON starts with a BOM or with ASCII, so its
// first bytes give its encoding. unicode.BOMOverride would not do: it knows neither
// UTF-32 nor files without a BOM.
func encodingOf(raw []byte) encoding.Encoding {
	has := func(at int, b string) bool { return len(raw) >= 4 && bytes.HasPrefix(raw[at:], []byte(b)) }
	switch {
	case has(0, "\x00\x00"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case has(2, "\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case has(0, "\x00") || has(0, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case has(1, "\x00") || has(0, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}

// toUTF8 returns raw as UTF-8 with no BOM. The decoder replaces what is not a
// character with U+FFFD and reports nothing, so toUTF8 also returns the position of
// the first U+FFFD that raw does not have, or -1.
func toUTF8(raw []byte) (text []byte, invalidAt int) {
	enc := encodingOf(raw)
	if enc == nil {
		return bytes.TrimLeft(raw, "\ufeff"), -1
	}
	// Neither of these calls can fail.
	replacement, _ := enc.NewEncoder().Bytes([]byte("\ufffd"))
	unit := len(replacement)
	decoded, _ := enc.NewDecoder().Bytes(raw[:len(raw)-len(raw)%unit]) // so that a file cut mid-unit reads as cut
	text = bytes.TrimLeft(decoded, "\ufeff")
	for rest := decoded; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == utf8.RuneError && !bytes.HasPrefix(raw, replacement) {
			return text, len(text) - len(rest)
		}
		if rest = rest[size:]; r > 0xffff {
			raw = raw[4:]
		} else {
			raw = raw[unit:]
		}
	}
	return text, -1
}

// replaceLoneCRs makes a CR without an LF end a line, and so a comment.
func replaceLoneCRs(text []byte) {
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

// hasComment and hasCommaBefore may be fooled by a string, which does no harm. They
// only spare generated files the pass of jsonc, which is an eighth of a load.
func hasComment(text []byte) bool {
	return bytes.Contains(text, []byte("//")) || bytes.Contains(text, []byte("/*"))
}

func hasCommaBefore(text []byte, bracket byte) bool {
	for {
		i := bytes.IndexByte(text, bracket)
		if i < 0 {
			return false
		}
		last := i - 1
		for last > 0 && text[last] <= ' ' {
			last--
		}
		if last >= 0 && text[last] == ',' {
			return true
		}
		text = text[i+1:]
	}
}

func findContinuations(text []byte) (bits []byte) {
	const highBits = 0x8080808080808080
	for i := 0; i < len(text); i++ {
		for i+8 < len(text) && binary.LittleEndian.Uint64(text[i:])&highBits == 0 {
			i += 8
		}
		if text[i] < utf8.RuneSelf {
			continue
		}
		if bits == nil {
			bits = make([]byte, len(text)/8+1)
		}
		for _, size := utf8.DecodeRune(text[i:]); size > 1; size-- {
			i++
			bits[i/8] |= 1 << (i % 8)
		}
	}
	return bits
}

// position gives a byte offset as an editor's line and column.
func (s source) position(pos int) string {
	before, column := s.text[:pos], 1
	for i := bytes.LastIndexByte(before, '\n') + 1; i < pos; i++ {
		if s.continuations == nil || s.continuations[i/8]&(1<<(i%8)) == 0 {
			column++
		}
	}
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, column)
}

func (s source) errorAt(pos int, cause string) error {
	return savefile.Mark(savefile.ErrInvalid, fmt.Errorf("%s: %s", s.position(pos), cause))
}
