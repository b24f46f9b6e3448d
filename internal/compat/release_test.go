package compat

import (
	"bytes"
	"encoding/binary"
	"os"
	"reflect"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
)

const folder = "testdata/4ec91d9/"

// What the release computed. If a test here fails, mend the library: its users'
// files hold numbers like these.
const (
	emptyChecksum     uint64 = 0xd82c5372b533b2f8
	startChecksum     uint64 = 0x296424b0bf8c2ea0
	endChecksum       uint64 = 0x534ed43233528ede
	schemaFingerprint uint64 = 0x5ae7fee427e5f56c
	inputShape        uint64 = 0xc59cbb1e56b87da8
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func wantChecksum(t *testing.T, w *biota.World, want uint64) {
	t.Helper()
	if got := w.Checksum(); got != want {
		t.Errorf("at tick %d the checksum is %#016x, and the release's was %#016x", w.Tick(), got, want)
	}
}

func TestReleasedChecksumsHoldInEveryMode(t *testing.T) {
	game, start := newGame(), startingWorld(t)
	for _, mode := range []biota.Mode{biota.Adaptive, biota.Journal, biota.Bulk} {
		wantChecksum(t, emptyWorld(t, biota.Tracking(mode)), emptyChecksum)
		w := startingWorld(t, biota.Tracking(mode))
		wantChecksum(t, w, startChecksum)
		for n := range ticks {
			game.Advance(w, commands(start, n))
		}
		wantChecksum(t, w, endChecksum)
	}
}

func TestReleasedSavesLoadWhole(t *testing.T) {
	game, start := newGame(), startingWorld(t)
	for _, name := range []string{"kinds.biota", "kinds.zstd.biota", "kinds.json"} {
		t.Run(name, func(t *testing.T) {
			w := emptyWorld(t)
			report, err := save.ReadFile(folder+name, w)
			must(t, err)
			if report.String() != "" {
				t.Errorf("loading changed it:\n%s", report)
			}
			if differences := biota.Diff(w, start); len(differences) > 0 {
				t.Errorf("it loads as another state: %v", differences)
			}
			wantChecksum(t, w, startChecksum)
			if got, err := save.ReadFileMeta(folder + name); err != nil || !reflect.DeepEqual(got, meta) {
				t.Errorf("its metadata is %+v, %v", got, err)
			}
			// Playing on shows what is rebuilt and not saved: the free list and the reference counts.
			for n := range ticks {
				game.Advance(w, commands(start, n))
			}
			wantChecksum(t, w, endChecksum)
		})
	}
}

// The bytes that compression gives are not promised.
func TestReleasedSavesAreWrittenByteForByte(t *testing.T) {
	for name, format := range map[string]save.Option{"kinds.biota": {}, "kinds.json": save.JSON()} {
		var written bytes.Buffer
		must(t, save.Write(&written, startingWorld(t), format, save.WithMeta(meta)))
		if !bytes.Equal(written.Bytes(), readFile(t, folder+name)) {
			t.Errorf("the same world no longer gives the bytes of %s", name)
		}
	}
}

func TestReleasedReplayPlays(t *testing.T) {
	file, err := replay.Open(folder + "kinds.replay")
	must(t, err)
	defer file.Close()
	must(t, file.Verify())
	w, start := emptyWorld(t), startingWorld(t)
	player, err := replay.NewPlayer(file, newGame(), w)
	must(t, err)
	wantChecksum(t, w, startChecksum)
	for n := range ticks {
		must(t, player.Step()) // which compares the tick's recorded checksum
		if got, want := player.Inputs(), commands(start, n); !reflect.DeepEqual(got, want) {
			t.Fatalf("tick %d has the inputs %+v, want %+v", n, got, want)
		}
	}
	wantChecksum(t, w, endChecksum)
	must(t, player.Seek(ticks/2)) // from a later keyframe than the first
	for player.Position() < player.Len() {
		must(t, player.Step())
	}
	wantChecksum(t, w, endChecksum)
}

// A replay's header ends with these two hashes, which cover the numbers of plan.Kind.
func TestReleasedInputShapeAndSchemaFingerprintHold(t *testing.T) {
	var recorded bytes.Buffer
	recorder, err := replay.NewRecorder(&recorded, newGame(), startingWorld(t), players)
	must(t, err)
	must(t, recorder.Close())
	for name, hash := range map[string]uint64{"input shape": inputShape, "schema fingerprint": schemaFingerprint} {
		encoded := binary.LittleEndian.AppendUint64(nil, hash)
		at := bytes.Index(readFile(t, folder+"kinds.replay"), encoded)
		if at < 0 {
			t.Fatalf("the release's replay does not have the %s %#016x", name, hash)
		}
		if got := binary.LittleEndian.Uint64(recorded.Bytes()[at:]); got != hash {
			t.Errorf("the %s is %#016x, and the release's was %#016x", name, got, hash)
		}
	}
}
