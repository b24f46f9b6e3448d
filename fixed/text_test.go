package fixed

import (
	"encoding/json"
	"errors"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestStringIsTheShortestThatParsesBack(t *testing.T) {
	pairs(5000, func(a, _ Num, r *rand.Rand) {
		for _, n := range []Num{a, Ratio(r.IntN(2000000)-1000000, 1000)} {
			s := n.String()
			same(t, MustParse(s), n, "Parse", s)
			_, frac, _ := strings.Cut(s, ".")
			x := new(big.Rat).SetFrac(exact(n), exact(One))
			same(t, s, x.FloatString(len(frac)), "nearest decimal")
			if frac == "" {
				continue
			}
			shorter := x.FloatString(len(frac) - 1)
			if back, err := Parse(shorter); err == nil && back == n {
				t.Fatalf("%s is longer than %s", s, shorter)
			}
		}
	})
}

func TestParseRoundsToNearestHoweverManyDigits(t *testing.T) {
	const halfStep = "0.000000000116415321826934814453125"
	long := strings.Repeat("0", 5000)
	for s, want := range map[string]Num{
		"-0": 0, "+1.": One, ".5": Half, "1.5E3": 1500 * One, "25e-2": One / 4,
		halfStep: 1, "-" + halfStep: -1, halfStep[:len(halfStep)-1] + "4999999999999": 0,
		"0.99999999999": One, "-2147483648": Min, "-2147483648.0000000001": Min, "2147483647.9999999998": Max,
		"0e99999999999999999999999": 0, "1e-99999999999999999999999": 0,
		"1" + long + "e-5000": One, "0." + long + "2e5001": 2 * One, long + "7": 7 * One,
	} {
		same(t, MustParse(s), want, "Parse", s)
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for want, inputs := range map[error][]string{
		strconv.ErrSyntax: {"", "-", ".", "e1", "1e", "1e+", "1.2.3", "--1", "-+1", " 1", "1 ", "1,5", "1_0", "0x1", "NaN", "Inf", "1/2", "١"},
		strconv.ErrRange:  {"2147483648", "2147483647.9999999999", "-2147483648.0000000002", "1e10", "1e99999999999999999999", "18446744073709551617"},
	} {
		for _, s := range inputs {
			n := Half
			err := n.UnmarshalText([]byte(s))
			if !errors.Is(err, want) || !strings.Contains(err.Error(), strconv.Quote(s)) || n != Half {
				t.Errorf("reading %q left %v and gave %v, want %v", s, n, err, want)
			}
		}
	}
	panics(t, `"one"`, func() { MustParse("one") })
}

func TestJSONKeepsEveryBit(t *testing.T) {
	data, err := json.Marshal(map[Num]Vec2{Half: {Max, Min + 1}})
	same(t, err, nil)
	same(t, string(data), `{"0.5":{"X":2147483647.9999999998,"Y":-2147483647.9999999998}}`)
	var back map[Num]Vec2
	same(t, json.Unmarshal(data, &back), nil)
	same(t, back[Half], Vec2{Max, Min + 1})

	v := Vec3{Z: One}
	same(t, json.Unmarshal([]byte(`{"X":"0.25","Y":-5e-1,"Z":null}`), &v), nil)
	same(t, v, Vec3{One / 4, -Half, One})
	if err := json.Unmarshal([]byte(`{"X":true}`), &v); !errors.Is(err, strconv.ErrSyntax) {
		t.Errorf("reading true gave %v", err)
	}
	text, _ := Half.AppendText([]byte("x="))
	same(t, string(text), "x=0.5")
}

func FuzzParseAgreesWithBig(f *testing.F) {
	for _, s := range []string{"1.5", "-.001e2", "2147483647.9999999998", "123456789012e-7", "3e10", "x"} {
		f.Add(s)
	}
	syntax := regexp.MustCompile(`^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?(\d+))?$`)
	f.Fuzz(func(t *testing.T, s string) {
		got, err := Parse(s)
		match := syntax.FindStringSubmatch(s)
		same(t, errors.Is(err, strconv.ErrSyntax), match == nil, "syntax error in", s)
		if match == nil || len(match[1]) > 3 {
			return
		}
		x, _ := new(big.Rat).SetString(s)
		want := nearest(new(big.Int).Lsh(x.Num(), 32), x.Denom())
		same(t, errors.Is(err, strconv.ErrRange), !want.IsInt64(), "range error in", s)
		if err == nil {
			same(t, got, saturated(want), "Parse", s)
		}
	})
}
