package savejson

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// literal returns a number or a bool, which may be in quotes.
func (r *reader) literal(n node, want string) string {
	switch r.firstByte(n) {
	case '{', '[':
		r.mismatch(n, want)
	case '"':
		return string(bytes.TrimSpace(r.bytes(n)))
	}
	return string(r.raw(n))
}

func (r *reader) boolean(n node) bool {
	const want = "true or false"
	literal := r.literal(n, want)
	if !strings.EqualFold(literal, "true") && !strings.EqualFold(literal, "false") {
		r.mismatch(n, want)
	}
	return len(literal) == len("true")
}

// decimal returns a number's text. It refuses what another reader might take
// for octal or hex.
func (r *reader) decimal(n node) string {
	literal := r.literal(n, "a number")
	if digits := strings.TrimLeft(literal, "+-"); len(digits) > 1 && digits[0] == '0' && !strings.Contains(".eE", digits[1:2]) || strings.Contains(literal, "_") {
		r.mismatch(n, "a plain decimal number with no leading zero")
	}
	return literal
}

var exponential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][+-]?\d{1,3})?$`) // bounded, so that it is quick to expand
})

// appendInteger takes 3, 3.0, 3e0 and "3" alike, and never passes through a float.
func (r *reader) appendInteger(b []byte, n node, t *savefile.Type) []byte {
	literal := r.decimal(n)
	var fits bool
	if i, err := strconv.ParseInt(literal, 10, 64); err == nil {
		b, fits = t.AppendInteger(b, uint64(i), i < 0)
	} else {
		x := new(big.Rat)
		if !exponential().MatchString(literal) {
			r.mismatch(n, "a whole number")
		} else if x.SetString(literal); !x.IsInt() {
			r.fail(n, "is %s, which is not a whole number, as %s needs", r.excerpt(n), t.Form())
		}
		b, fits = t.AppendBig(b, x.Num())
	}
	if !fits {
		least, most := int64(0), uint64(math.MaxUint64)>>(64-8*t.Width)
		if t.Kind == plan.Int {
			most >>= 1
			least = -1 - int64(most)
		}
		r.fail(n, "is %s, which does not fit in %s: give %d to %d", r.excerpt(n), t.Form(), least, most)
	}
	return b
}

// integer reads an integer that is not part of an object, and returns its bits.
func (r *reader) integer(n node, kind plan.Kind, width int) uint64 {
	return savefile.Word(r.appendInteger(nil, n, &savefile.Type{Kind: kind, Width: width}))
}

// count reads a number from 0 to math.MaxInt32.
func (r *reader) count(n node) int {
	u := r.integer(n, plan.Int, 4)
	if u > math.MaxInt32 {
		r.mismatch(n, "a number from 0 up")
	}
	return int(u)
}

func (r *reader) float(n node, width int) {
	f, err := strconv.ParseFloat(r.decimal(n), 8*width)
	if errors.Is(err, strconv.ErrRange) {
		r.fail(n, "is %s, which does not fit in float%d", r.excerpt(n), 8*width)
	} else if err != nil {
		r.mismatch(n, "a number such as -12.5")
	}
	r.out = savefile.AppendFloat(r.out, f, width)
}

func (r *reader) fixed(n node) {
	num, err := fixed.Parse(r.decimal(n))
	if errors.Is(err, strconv.ErrRange) {
		r.fail(n, "is %s, which does not fit in fixed: give %v to %v", r.excerpt(n), fixed.Min, fixed.Max)
	} else if err != nil {
		r.mismatch(n, "a number such as -12.5")
	}
	r.out = savefile.AppendWord(r.out, uint64(num), 8)
}

func (r *reader) timestamp(n node) time.Time {
	if r.firstByte(n) == '{' {
		parts, nanos := r.knownKeys(n, "unix", "nanos"), 0
		if parts[1].pos > 0 {
			if nanos = r.count(parts[1]); nanos >= 1e9 {
				r.mismatch(parts[1], "less than a second")
			}
		}
		return time.Unix(int64(r.integer(r.require(n, parts[0], "unix"), plan.Int, 8)), int64(nanos))
	}
	const want = `a time with its zone, such as "2024-05-17T09:30:00Z"`
	text := strings.ToUpper(strings.Replace(r.literal(n, want), " ", "T", 1))
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	r.mismatch(n, want+",")
	return time.Time{}
}
