package plan_test

import (
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

func TestAFineDeltaTurnsOneValueIntoAnother(t *testing.T) {
	schema := sampleSchema(t)
	eachSeed(t, func(seed uint64) {
		nearly := newGenerator(seed)
		nearly.alter = 1 + int(seed)%90
		for _, now := range []*sample{newGenerator(seed + 1000).sample(), nearly.sample(), newGenerator(seed).sample(), new(sample)} {
			old, e := newGenerator(seed).sample(), plan.DeltaEncoder{Fine: true}
			e.Schema = schema
			changed, f := e.Delta(sampleType, unsafe.Pointer(old), unsafe.Pointer(now))
			must(t, f)
			d := plan.DeltaDecoder{Decoder: plan.Decoder{Schema: schema, Data: e.Buf, Budget: 1 << 24}, Fine: true}
			if changed {
				must(t, d.Apply(sampleType, unsafe.Pointer(old)))
			}
			if len(d.Data) > 0 || encode(t, schema, old) != encode(t, schema, now) {
				t.Errorf("%d bytes are left, and the value is %s", len(d.Data), schema.Format(sampleType, unsafe.Pointer(old)))
			}
		}
	})
}
