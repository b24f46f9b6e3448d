package replay_test

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// exercise uses a replay in every way. It may fail, but not panic or hang, and
// what passes Verify must give the ticks that it claims.
func exercise(t *testing.T, data []byte) {
	f, err := open(data)
	if err != nil {
		if !slices.ContainsFunc([]error{replay.ErrForeign, replay.ErrNewer, replay.ErrDamaged, replay.ErrCut}, func(kind error) bool { return errors.Is(err, kind) }) {
			t.Fatalf("an error of no kind: %v", err)
		}
		return
	}
	info := f.Info()
	if info.Ticks > 2000 || info.Players > 100 {
		return
	}
	verified, keyframes := f.Verify() == nil, 0
	for k, err := range f.Keyframes() {
		check(t, err)
		if data, err := k.Save(); verified && (err != nil || len(data) != k.Size) {
			t.Fatalf("a verified keyframe of %d bytes gives %d, %v", k.Size, len(data), err)
		}
		keyframes++
	}
	if keyframes != info.Keyframes {
		t.Fatalf("%d keyframes of %d", keyframes, info.Keyframes)
	}

	spells, _ := magic(1, "fire", "frost", "ice=frost")
	exercisePlayer(t, f, duel())
	exercisePlayer(t, f, spells)
}

func exercisePlayer[I comparable](t *testing.T, f *replay.File, game sim.Game[I]) {
	info := f.Info()
	// This Step works with any world and any number of players.
	game.Step = func(w *biota.World, _ []sim.Input[I]) { w.Rand().Uint64() }
	p, err := replay.NewPlayer(f, game, must(game.NewWorld(0)), replay.AnyVersion(), replay.Loading(save.MaxBytes(8<<20)))
	if err != nil {
		return
	}
	canContinue := func(err error) bool { return err == nil || errors.As(err, new(*replay.Divergence)) }
	for canContinue(err) {
		err = p.Step()
	}
	if errors.Is(err, io.EOF) && p.Position() != info.Ticks {
		t.Fatalf("it ended at %d of %d", p.Position(), info.Ticks)
	}
	for _, position := range []int{info.Ticks / 2, info.Ticks, 0} {
		if canContinue(p.Seek(position)) && p.Position() != position {
			t.Fatalf("the seek to %d arrived at %d", position, p.Position())
		}
	}
}

func fuzzSeed(t testing.TB) []byte {
	data, _ := record(t, 30, func(w *biota.World, position int) {
		if position == 23 {
			firstShip(w).Write(w).X++
		}
	}, replay.ChecksumEvery(4), replay.KeyframeEvery(16), replay.FlushEvery(8))
	return data
}

func FuzzFile(f *testing.F) {
	f.Add(fuzzSeed(f))
	f.Add(magicReplay(f))
	f.Fuzz(exercise)
}

// FuzzChunkContents mutates chunks with their CRCs and compression removed, and then
// adds both back, so that mutations get past the CRC check.
func FuzzChunkContents(f *testing.F) {
	seed := fuzzSeed(f)
	bare := strip(seed)
	if got, want := must(open(wrap(bare))), must(open(seed)); got.Verify() != nil || got.Cut() != nil || got.Info().Ticks != want.Info().Ticks {
		f.Fatal("the seed does not survive being stripped and wrapped")
	}
	f.Add(bare)
	f.Add(strip(magicReplay(f)))
	f.Fuzz(func(t *testing.T, bare []byte) {
		exercise(t, wrapAs(1, bare))
		exercise(t, wrapAs(2, bare))
	})
}

var le = binary.LittleEndian

// split divides a payload into its fields and its data, as docs/replays.md has them.
func split(kind byte, payload []byte) (head, data []byte) {
	if kind != 'T' && kind != 'K' {
		return payload, nil
	}
	n := 0
	for range 3 {
		_, size := binary.Uvarint(payload[n:])
		n += max(size, 0)
	}
	if kind == 'K' {
		n = min(n+16, len(payload))
	}
	return payload[:n:n], payload[n:]
}

// strip turns each chunk into its kind, a 16-bit length and its unpacked payload.
func strip(file []byte) (bare []byte) {
	var window []byte
	for rest := file[16:]; len(rest) > 0; rest = rest[13+le.Uint32(rest[1:]):] {
		head, data := split(rest[0], rest[9:][:le.Uint32(rest[1:])])
		switch rest[0] {
		case 'K':
			data, window = must(io.ReadAll(flate.NewReader(bytes.NewReader(data)))), nil
		case 'T':
			data = must(io.ReadAll(flate.NewReaderDict(bytes.NewReader(slices.Concat(data, []byte{1, 0, 0, 0xff, 0xff})), window)))
			window = append(window, data...)
		}
		bare = slices.Concat(le.AppendUint16(append(bare, rest[0]), uint16(len(head)+len(data))), head, data)
	}
	return bare
}

// wrap is the inverse of strip, for any bytes.
func wrap(bare []byte) []byte { return wrapAs(1, bare) }

func wrapAs(format uint32, bare []byte) []byte {
	withCRC := func(b []byte) []byte {
		return le.AppendUint32(slices.Clip(b), crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)))
	}
	file := withCRC(le.AppendUint32([]byte(tape.Magic), format))
	for len(bare) >= 3 {
		kind, n := bare[0], min(int(le.Uint16(bare[1:])), len(bare)-3)
		payload, data := split(kind, bare[3:][:n])
		if last, packed := map[byte]byte{'K': 1, 'T': 0}[kind]; packed {
			payload = append(le.AppendUint16(le.AppendUint16(append(payload, last), uint16(len(data))), ^uint16(len(data))), data...)
		}
		file = slices.Concat(file, withCRC(le.AppendUint32([]byte{kind}, uint32(len(payload)))), withCRC(payload))
		bare = bare[3+n:]
	}
	return file
}

func TestKeyframeThatIsNotASaveIsDamage(t *testing.T) {
	bare := strip(fuzzSeed(t))
	bare[bytes.Index(bare, []byte("Ship"))] ^= 1
	_, err := replay.NewPlayer(must(open(wrap(bare))), duel(), must(duel().NewWorld(2)))
	wantError(t, err, replay.ErrDamaged, "keyframe at position 0")
}
