package savejson

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// WriteValue writes v as a save holds it, on one line.
func WriteValue(dst io.Writer, v savefile.Value) error {
	w := &writer{Writer: bufio.NewWriter(dst)}
	w.value(v)
	return w.Flush()
}

func (w *writer) value(v savefile.Value) {
	browser.Unwind()
	w.pacer.Step()
	switch t := v.Type; {
	case v.IsNil():
		w.put("null")
	case t.Kind == plan.String:
		w.text(string(v.Bytes()))
	case t.Kind == plan.Handle:
		w.quote(v.Schema.FormatID(v.ID()))
	case t.Kind == plan.Struct:
		w.parts(v, asObject)
	case t.Kind == plan.Map && keysAreNames(v):
		w.parts(v, asObject)
	case t.Kind == plan.Map:
		w.parts(v, asPairs)
	case t.Kind == plan.Slice && t.Elem.MinSize == 0: // its length is all that it holds
		w.number(strconv.AppendInt(nil, int64(v.Len()), 10), int64(v.Len()) < exactLimit)
	case t.Kind == plan.Array || t.Kind == plan.Slice:
		w.parts(v, asList)
	case t.Kind == plan.Pointer && t.Elem.Nilable(): // null alone would not say which is nil
		w.put("[")
		w.value(v.Elem())
		w.put("]")
	case t.Kind == plan.Pointer:
		w.value(v.Elem())
	case t.Kind == plan.Interface:
		w.iface(v)
	default:
		w.scalar(v)
	}
}

func (w *writer) iface(v savefile.Value) {
	w.put(`{"type": `)
	w.quote(v.Schema.TagDecl(v.Tag()).Name)
	if v.Elem().Type.Kind == plan.Pointer {
		w.put(`, "pointer": true`)
	}
	w.put(`, "value": `)
	w.value(v.Elem())
	w.put("}")
}

// punctuation is what surrounds and separates the parts of a compound value.
type punctuation struct{ open, before, between, after, close string }

var (
	asList   = punctuation{open: "[", close: "]"}
	asObject = punctuation{open: "{", between: ": ", close: "}"}
	asPairs  = punctuation{"[", "[", ", ", "]", "]"}
)

func comma(i int) string { return ", "[:2*min(i, 1)] }

// keysAreNames reports whether a map's keys can be those of a JSON object.
func keysAreNames(v savefile.Value) bool {
	switch v.Type.Key.Kind {
	case plan.Struct, plan.Array:
		return false
	case plan.String, plan.Handle:
		for part := range v.Parts {
			if part.Key.IsNil() || part.Key.Type.Kind == plan.String && !utf8.Valid(part.Key.Bytes()) {
				return false
			}
		}
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.Time,
		plan.Slice, plan.Map, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
	}
	return true
}

func (w *writer) parts(v savefile.Value, f punctuation) {
	w.put(f.open)
	for part := range v.Parts {
		if len(v.Data) == 0 { // it holds nothing, however many parts it has
			break
		}
		w.put(comma(part.Index))
		w.put(f.before)
		switch key := part.Key; {
		case part.Field != "":
			w.quote(part.Field)
		case key.Type == nil:
		case f == asPairs || key.Type.Kind == plan.String:
			w.value(key)
		default:
			w.quote(key.String())
		}
		w.put(f.between)
		w.value(part.Value)
		w.put(f.after)
	}
	w.put(f.close)
}

// exactLimit is where JavaScript, and so most JSON tools, start to round integers.
const exactLimit = 1 << 53

func (w *writer) scalar(v savefile.Value) {
	switch v.Type.Kind {
	case plan.Float:
		w.float(v.Float(), v.Type.Width)
		return
	case plan.Complex:
		w.put("[")
		w.float(real(v.Complex()), v.Type.Width/2)
		w.put(", ")
		w.float(imag(v.Complex()), v.Type.Width/2)
		w.put("]")
		return
	case plan.Time:
		if t := v.Time(); t.Unix() < firstSecond || t.Unix() > lastSecond {
			fmt.Fprintf(w, `{"unix": "%d", "nanos": %d}`, t.Unix(), t.Nanosecond())
			return
		}
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Fixed, plan.String, plan.Handle, plan.Array,
		plan.Struct, plan.Slice, plan.Map, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
	}
	w.scratch = v.AppendScalar(w.scratch[:0])
	switch v.Type.Kind {
	case plan.Int:
		w.number(w.scratch, -exactLimit < v.Int() && v.Int() < exactLimit)
	case plan.Uint:
		w.number(w.scratch, v.Uint() < exactLimit)
	case plan.Fixed:
		w.number(w.scratch, len(w.scratch) <= 16) // 15 digits survive a float64
	case plan.Refused, plan.Def, plan.Bool, plan.Float, plan.Complex, plan.String, plan.Time, plan.Handle, plan.Array,
		plan.Struct, plan.Slice, plan.Map, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
		w.number(w.scratch, v.Type.Kind == plan.Bool)
	}
}

// The years 1 to 9999, which RFC 3339 can spell.
const firstSecond, lastSecond = -62135596800, 253402300799

func (w *writer) float(f float64, width int) {
	format := byte('g')
	if size := math.Abs(f); 1 <= size && size < 1e15 {
		format = 'f'
	}
	w.scratch = strconv.AppendFloat(w.scratch[:0], f, format, -1, 8*width)
	w.number(w.scratch, !math.IsNaN(f) && !math.IsInf(f, 0) && (f != 0 || !math.Signbit(f)))
}

// number quotes what other tools would round or refuse.
func (w *writer) number(text []byte, bare bool) {
	quote := `"`
	if bare {
		quote = ""
	}
	w.put(quote)
	_, _ = w.Write(text)
	w.put(quote)
}

// text writes any bytes.
func (w *writer) text(s string) {
	if utf8.ValidString(s) {
		w.quote(s)
	} else {
		fmt.Fprintf(w, `{"base64": "%s"}`, base64.StdEncoding.EncodeToString([]byte(s)))
	}
}

// quote writes valid UTF-8.
func (w *writer) quote(s string) {
	w.put(`"`)
	start := 0
	for i, r := range s {
		if r != '"' && r != '\\' && !IsControl(r) {
			continue
		}
		w.put(s[start:i])
		start = i + utf8.RuneLen(r)
		switch r {
		case '"', '\\':
			w.put(`\` + string(r))
		case '\n':
			w.put(`\n`)
		case '\t':
			w.put(`\t`)
		default:
			fmt.Fprintf(w, `\u%04x`, r)
		}
	}
	w.put(s[start:])
	w.put(`"`)
}

// IsControl reports whether a terminal or an editor would act on r rather than
// show it. The set is spelled out so that no Unicode update changes a save.
func IsControl(r rune) bool {
	if r < 0xa0 {
		return r < ' ' || r >= 0x7f
	}
	return r == 0x61c || r == 0x200e || r == 0x200f || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 || r == 0xfeff
}

// EscapeControls escapes, as JSON would, the characters that a terminal acts on.
func EscapeControls(text string) string {
	if !strings.ContainsFunc(text, IsControl) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if IsControl(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
