package plan_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"testing"
	"time"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

func decode(schema *plan.Schema, data string, budget int64) (*sample, []byte, *plan.Fault) {
	s, decoder := new(sample), plan.Decoder{Schema: schema, Data: []byte(data), Budget: budget}
	f := decoder.Decode(sampleType, unsafe.Pointer(s))
	return s, decoder.Data, f
}

func TestDecodeReturnsWhatWasEncoded(t *testing.T) {
	schema := sampleSchema(t)
	eachSeed(t, func(seed uint64) {
		want := newGenerator(seed).sample()
		data := encode(t, schema, want)
		got, rest, f := decode(schema, data+"next", 1<<20)
		must(t, f)
		if string(rest) != "next" || encode(t, schema, got) != data {
			t.Errorf("%d bytes are left, and the value is %s", len(rest), schema.Format(sampleType, unsafe.Pointer(got)))
		}
		// fmt is a witness that does not use the encoding. It would print pointers by address.
		got.Tree, got.Any, got.Anys, want.Tree, want.Any, want.Anys = nil, nil, nil, nil, nil, nil
		if a, b := printed(got), printed(want); a != b {
			t.Errorf("got %s\nwant %s", a, b)
		}
	})
}

// printed lists the contents of the containers in place of their addresses.
func printed(s *sample) string {
	rest, empty := *s, sample{}
	rest.Grid, rest.List, rest.Sorted = empty.Grid, empty.List, empty.Sorted
	return fmt.Sprintf("%#v %v %v %v %v", rest, s.Grid.Bounds(),
		maps.Collect(s.Grid.Within(s.Grid.Bounds())), maps.Collect(s.List.All()), maps.Collect(s.Sorted.All()))
}

func TestEncodingIgnoresWhatIsNotState(t *testing.T) {
	schema := sampleSchema(t)
	eachSeed(t, func(seed uint64) {
		a, g := newGenerator(seed).sample(), newGenerator(seed)
		g.nan = 5
		b := g.sample() // with other addresses, NaN payloads and map orders
		b.Skipped, b.Time = new(1), b.Time.In(time.FixedZone("east", 3600))
		plan.Bytes(unsafe.Pointer(&b.Padded), 2)[1] = 0xff // padding
		if encode(t, schema, a) != encode(t, schema, b) {
			t.Error("equal values have different encodings")
		}
	})
}

func TestEncodingIsAsDocumented(t *testing.T) {
	v := struct {
		Flag       bool
		Int        int
		Text       string
		Nil, Empty []uint8
		Map        map[uint16]bool
		Pointer    *int8
	}{true, -2, "hi", nil, []uint8{}, map[uint16]bool{1: true, 256: false}, new(int8(3))}
	data, f := new(plan.Encoder).Append(nil, typeOf(&v), unsafe.Pointer(&v))
	must(t, f)
	if got, want := hex.EncodeToString(data), "01"+"feffffffffffffff"+"026869"+"00"+"01"+"03000100010001"+"0103"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func typeOf[T any](*T) *plan.Type { return plan.For[T]() }

func TestDecodeRefusesEveryTruncationAndKeepsToItsBudget(t *testing.T) {
	schema := sampleSchema(t)
	s := newGenerator(1).sample()
	s.Floats = make([]float64, 10)
	data := encode(t, schema, s)
	for n := range len(data) {
		if _, _, f := decode(schema, data[:n], 1<<20); f == nil || !errors.Is(f, plan.ErrShort) {
			t.Fatalf("%d of %d bytes: %v", n, len(data), f)
		}
	}
	if _, _, f := decode(schema, data, 79); f == nil || !errors.Is(f, plan.ErrBudget) {
		t.Errorf("80 bytes of floats from a budget of 79: %v", f)
	}
}
