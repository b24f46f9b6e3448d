package portable

import (
	"hash/crc32"
	"testing"

	"github.com/biota/biota"
	burrow "github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// A save of Burrow is 3 MB, so its states are pinned as numbers, not as files. That covers
// the making of the world too, which a replay would load. Change them only with the version.
const (
	burrowVersion = 1
	burrowStride  = 2000       // ticks between checksums
	burrowSaveCRC = 0x5810482a // of the last state
)

var burrowChecksums = [...]uint64{0x5686a1e72467329c, 0x89b2abe754f7021b, 0x7c7d4ef553e3ce1a, 0x629d4909b225b4f2}

func TestBurrowIsTheSameEverywhere(t *testing.T) {
	if burrow.Game.Version != burrowVersion {
		t.Errorf("the checksums are those of version %d: pin the new ones", burrowVersion)
	}
	w, err := burrow.Game.NewWorld(1, biota.Seed(1))
	must(t, err)
	for i, want := range burrowChecksums {
		for w.Tick() < uint64(i)*burrowStride {
			in := burrow.Bot(w, 0)
			if w.Tick()%500 == 250 {
				in.Use = burrow.Bomb // which the bot never throws
			}
			burrow.Game.Advance(w, []sim.Input[burrow.Input]{{Value: in, Present: true}})
		}
		if got := w.Checksum(); got != want {
			t.Errorf("at tick %d the checksum is %#016x, want %#016x", w.Tick(), got, want)
		}
	}
	saved := crc32.NewIEEE()
	must(t, save.Write(saved, w))
	if got := saved.Sum32(); got != burrowSaveCRC {
		t.Errorf("the save's CRC is %#08x, want %#08x", got, uint32(burrowSaveCRC))
	}
}
