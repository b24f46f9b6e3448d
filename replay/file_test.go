package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
)

func TestAnyFlippedBitIsAnError(t *testing.T) {
	data, _ := record(t, 130, nil, shortIntervals...)
	for bit := range 8 * len(data) {
		data[bit/8] ^= 1 << (bit % 8)
		want := replay.ErrDamaged
		if bit < 64 {
			want = replay.ErrForeign
		}
		if _, err := open(data); !errors.Is(err, want) {
			t.Fatalf("bit %d: got %v, want %v", bit, err, want)
		}
		data[bit/8] ^= 1 << (bit % 8)
	}
}

func TestCutAtAnyLengthPlaysTheCompletePart(t *testing.T) {
	data, sums := record(t, 130, nil, shortIntervals...)
	game, whole := duel(), -1
	for n := range data {
		// After a power cut, a file may have its length but zeros for its last data.
		blank := append(bytes.Clone(data[:n]), make([]byte, len(data)-n+4)...)
		f, err := open(data[:n])
		g, blankErr := open(blank)
		if err != nil && whole < 0 {
			wantError(t, err, replay.ErrCut, "nothing can be played")
			continue
		}
		check(t, errors.Join(err, blankErr))
		wantError(t, f.Cut(), replay.ErrCut, "ticks are whole")
		wantError(t, g.Cut(), replay.ErrCut)
		if ticks := f.Info().Ticks; ticks < whole || g.Info().Ticks < ticks {
			t.Fatalf("%d bytes hold %d ticks, or %d with zeros, and fewer held %d", n, ticks, g.Info().Ticks, whole)
		} else if ticks > whole {
			whole = ticks
			check(t, f.Verify())
			expectPlayback(t, play(data[:n], game), sums[:whole+1])
		}
	}
	if whole != 130 {
		t.Fatalf("all but the last byte hold %d ticks", whole)
	}
}

func TestNewerFormatIsRefusedAsSuch(t *testing.T) {
	data, _ := record(t, 1, nil)
	data[8] = 3
	binary.LittleEndian.PutUint32(data[12:], crc32.Checksum(data[:12], crc32.MakeTable(crc32.Castagnoli)))
	_, err := open(data)
	wantError(t, err, replay.ErrNewer, "3", "update biota")
}

func TestOpenNamesTheFileAndWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "slot.biota")
	_, err := replay.Open(path)
	wantError(t, err, fs.ErrNotExist, path)
	check(t, save.WriteFile(path, must(duel().NewWorld(2))))
	_, err = replay.Open(path)
	wantError(t, err, replay.ErrForeign, path)
	_, err = replay.Open(dir)
	wantError(t, err, nil, dir, "not a regular file")
}

func TestFileThatChangesWhileOpenIsAnErrorUntilASeek(t *testing.T) {
	data, sums := record(t, 300, nil, shortIntervals...)
	path := filepath.Join(t.TempDir(), "a.replay")
	check(t, os.WriteFile(path, data, 0o600))
	f := must(replay.Open(path))
	defer f.Close()
	p := must(replay.NewPlayer(f, duel(), must(duel().NewWorld(2))))
	check(t, os.Truncate(path, int64(len(data)/2)))
	var err error
	for err == nil {
		err = p.Step()
	}
	wantError(t, err, replay.ErrDamaged, path, "shrunk")
	wantError(t, p.Step(), replay.ErrDamaged)
	wantError(t, f.Verify(), replay.ErrDamaged)
	check(t, p.Seek(10))
	expectAt(t, p, sums, 10)
}

func TestEachKeyframeIsASaveOfItsState(t *testing.T) {
	data, sums := record(t, 320, rewindAndEdit(), shortIntervals...)
	f, w := must(open(data)), must(biota.NewWorld(duel().Schema))
	for position := -1; position < 330; position += 10 {
		k := must(f.KeyframeAt(position))
		file := must(k.Save())
		must(save.Read(bytes.NewReader(file), w))
		if w.Checksum() != sums[k.Position] || w.Checksum() != k.Checksum || w.Tick() != k.Tick || len(file) != k.Size || position-k.Position >= 100 {
			t.Fatalf("for position %d, %+v loads as %016x at tick %d", position, k, w.Checksum(), w.Tick())
		}
	}
}
