package plan_test

import (
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

func deltaOf(t *testing.T, schema *plan.Schema, old, now *sample) []byte {
	var e plan.DeltaEncoder
	e.Schema = schema
	changed, f := e.Delta(sampleType, unsafe.Pointer(old), unsafe.Pointer(now))
	must(t, f)
	if differ := encode(t, schema, old) != encode(t, schema, now); changed != differ || changed != (len(e.Buf) > 0) {
		t.Errorf("a delta of %d bytes reports %v, for values that differ: %v", len(e.Buf), changed, differ)
	}
	return e.Buf
}

func applyDelta(schema *plan.Schema, s *sample, delta []byte) ([]byte, *plan.Fault) {
	d := plan.DeltaDecoder{Decoder: plan.Decoder{Schema: schema, Data: delta, Budget: 1 << 24}}
	f := d.Apply(sampleType, unsafe.Pointer(s))
	return d.Data, f
}

func TestADeltaTurnsOneValueIntoAnother(t *testing.T) {
	schema := sampleSchema(t)
	eachSeed(t, func(seed uint64) {
		nearly, otherNaNs := newGenerator(seed), newGenerator(seed)
		nearly.alter, otherNaNs.nan = 1+int(seed)%90, 1
		for _, now := range []*sample{newGenerator(seed + 1000).sample(), nearly.sample(), otherNaNs.sample(), new(sample)} {
			old, skipped := newGenerator(seed).sample(), new(int)
			old.Skipped = skipped
			if delta := deltaOf(t, schema, old, now); len(delta) > 0 {
				rest, f := applyDelta(schema, old, append(delta, 7))
				must(t, f)
				if len(rest) != 1 || encode(t, schema, old) != encode(t, schema, now) || old.Skipped != skipped {
					t.Errorf("%d bytes are left, and the value is %s", len(rest), schema.Format(sampleType, unsafe.Pointer(old)))
				}
			}
		}
	})
}

func TestADeltaThatIsCutShortIsAFault(t *testing.T) {
	schema := sampleSchema(t)
	delta := deltaOf(t, schema, new(sample), newGenerator(1).sample())
	for n := range len(delta) {
		if _, f := applyDelta(schema, new(sample), delta[:n]); f == nil {
			t.Fatalf("the first %d of %d bytes were accepted", n, len(delta))
		}
	}
}
