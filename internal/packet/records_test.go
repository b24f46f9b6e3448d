package packet

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestRecordsUnpackToWhatWasPackedAndNeverSwell(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		width, count, change := rng.IntN(20), 1+rng.IntN(40), rng.Float64()
		records := make([]byte, width*count)
		for i := range records {
			if rng.Float64() < change {
				records[i] = byte(rng.Uint32())
			} else if i >= width {
				records[i] = records[i-width]
			}
		}
		packed := Pack(nil, records, width)
		got, err := Unpack(nil, packed, count, width)
		if err != nil || !bytes.Equal(got, records) || len(packed) > len(records)+3 {
			t.Fatalf("%x at width %d packed to %x and came back as %x: %v", records, width, packed, got, err)
		}
	}
}

func TestUnchangedInputCostsOneRecord(t *testing.T) {
	if got := Pack(nil, bytes.Repeat([]byte{1, 2, 3}, 256), 3); !bytes.Equal(got, []byte{0, 3, 1, 2, 3}) {
		t.Errorf("packed to %x", got)
	}
}

func TestRecordsThatOverflowTheirCountAreMalformed(t *testing.T) {
	for _, packed := range [][]byte{{5, 0}, {3, 2, 1, 1}, {0, 3, 1}, {0}} {
		if _, err := Unpack(nil, packed, 2, 2); err == nil {
			t.Errorf("%x unpacked", packed)
		}
	}
}
