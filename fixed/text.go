package fixed

import (
	"fmt"
	"strconv"
	"strings"
)

// Decimal text is converted with integer arithmetic only, since a float64 has fewer
// bits than a Num. Parse(n.String()) is n for every n.

// String returns the shortest decimal that Parse reads back as n, and of those
// the nearest to n. It has at most ten decimal places and no exponent.
func (n Num) String() string {
	var buf [len("-2147483648.0123456789")]byte
	return string(n.appendDecimal(buf[:0]))
}

func (n Num) appendDecimal(b []byte) []byte {
	if n < 0 {
		b = append(b, '-')
	}
	u := magnitude(n)
	b = strconv.AppendUint(b, u>>fracBits, 10)
	if u&fracMask == 0 {
		return b
	}
	// With p places, digits holds the fraction cut short, rest/2^32 is the part
	// of the last place that was cut, and a step is 10^p/2^32 of that place.
	digits, rest := uint64(0), u&fracMask
	for scale := uint64(10); ; scale *= 10 {
		rest *= 10
		digits, rest = digits*10+rest>>fracBits, rest&fracMask
		if 2*min(rest, 1<<fracBits-rest) < scale {
			// The leading 1 keeps the zeros, and the point takes its place.
			point := len(b)
			b = strconv.AppendUint(b, scale+digits+rest>>(fracBits-1), 10)
			b[point] = '.'
			return b
		}
	}
}

// Parse returns the Num nearest a decimal such as "12", "-0.25", ".5" or
// "1.5e3", however many digits it has. The error wraps [strconv.ErrSyntax] or
// [strconv.ErrRange].
func Parse(s string) (Num, error) {
	d, ok := scanDecimal(s)
	if !ok {
		return 0, fmt.Errorf("fixed: parsing %.64q: %w: write a decimal such as -12.5", s, strconv.ErrSyntax)
	}
	u := d.steps()
	n := withSign(u, d.negative)
	if magnitude(n) != u {
		return 0, fmt.Errorf("fixed: parsing %.64q: %w: a Num holds %v to %v", s, strconv.ErrRange, Min, Max)
	}
	return n, nil
}

// MustParse is Parse for text in the program's source. It panics on an error.
func MustParse(s string) Num {
	n, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return n
}

// decimal is ±whole.frac × 10^exp. Both strings hold only digits.
type decimal struct {
	negative    bool
	whole, frac string
	exp         int64
}

func scanDecimal(s string) (d decimal, ok bool) {
	s, d.negative = cutSign(s)
	d.whole, s = cutDigits(s)
	if rest, found := strings.CutPrefix(s, "."); found {
		d.frac, s = cutDigits(rest)
	}
	if d.whole == "" && d.frac == "" {
		return d, false
	}
	if s == "" || s[0] != 'e' && s[0] != 'E' {
		return d, s == ""
	}
	s, negative := cutSign(s[1:])
	exp, s := cutDigits(s)
	for i := range len(exp) {
		d.exp = min(d.exp*10+int64(exp[i]-'0'), 1<<56)
	}
	if negative {
		d.exp = -d.exp
	}
	return d, exp != "" && s == ""
}

func cutSign(s string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(s, "-"); negative {
		return rest, true
	}
	return strings.TrimPrefix(s, "+"), false
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return s[:i], s[i:]
}

// digit returns the i'th digit as written, and zero on either side of them.
func (d decimal) digit(i int64) uint64 {
	switch j := i - int64(len(d.whole)); {
	case i < 0 || j >= int64(len(d.frac)):
		return 0
	case j < 0:
		return uint64(d.whole[i] - '0')
	default:
		return uint64(d.frac[j] - '0')
	}
}

// steps returns the rounded magnitude, or more than 2^63 if it is too great.
func (d decimal) steps() uint64 {
	count := int64(len(d.whole) + len(d.frac))
	// Moving the point more than 11 places past the digits changes no outcome.
	point := min(max(int64(len(d.whole))+d.exp, -11), count+11)
	var whole, halfSteps uint64
	for i := range point {
		whole = min(whole*10+d.digit(i), 1<<31+1)
	}
	// Dividing by 10 from the last digit up truncates at each step, which gives the
	// same result as truncating once.
	for i := count - 1; i >= point; i-- {
		halfSteps = (d.digit(i)<<(fracBits+1) + halfSteps) / 10
	}
	return whole<<fracBits + (halfSteps+1)>>1
}

// AppendText appends n.String() to b. It never fails.
func (n Num) AppendText(b []byte) ([]byte, error) { return n.appendDecimal(b), nil }

// MarshalText returns n.String(). It never fails.
func (n Num) MarshalText() ([]byte, error) { return n.appendDecimal(nil), nil }

// UnmarshalText sets n as Parse does. On an error it leaves n as it was.
func (n *Num) UnmarshalText(text []byte) error {
	v, err := Parse(string(text))
	if err == nil {
		*n = v
	}
	return err
}

// MarshalJSON returns n.String() as a JSON number. It never fails.
func (n Num) MarshalJSON() ([]byte, error) { return n.MarshalText() }

// UnmarshalJSON reads a JSON number, or a string that holds one, without going
// through a float. A null leaves n as it was.
func (n *Num) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	if last := len(data) - 1; last > 0 && data[0] == '"' && data[last] == '"' {
		data = data[1:last]
	}
	return n.UnmarshalText(data)
}
