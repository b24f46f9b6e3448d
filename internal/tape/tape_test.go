package tape

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func open(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func mustOpen(t *testing.T, w *Writer, buf *bytes.Buffer) *File {
	t.Helper()
	if err := w.Close(true); err != nil {
		t.Fatal(err)
	}
	f, err := open(buf.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestInputsComeBackFromEveryKeyframe(t *testing.T) {
	for seed, h := range []Header{{}, {Players: 3}, {Players: 1, InputSize: 1}, {Players: 70, InputSize: 9}, {Players: 2, InputSize: 9000}} {
		h.TickRate = 60
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		var buf bytes.Buffer
		w := NewWriter(&buf, h)
		var ticks [][]byte
		entries := make([]byte, h.Players*h.EntrySize())
		for position := range 600 {
			if position%200 == 0 {
				w.Keyframe(Keyframe{Jump: true}, nil)
			}
			for range r.IntN(3) * min(h.Players, 1) {
				entry := entries[r.IntN(h.Players)*h.EntrySize():][:h.EntrySize()]
				entry[r.IntN(len(entry))] = byte(r.Uint32())
				entry[0] = byte(r.IntN(2))
			}
			if err := w.Tick(entries); err != nil {
				t.Fatal(err)
			}
			if ticks = append(ticks, bytes.Clone(entries)); r.IntN(20) == 0 {
				w.Checksum(r.Uint64())
			}
			if r.IntN(20) == 0 {
				w.Send()
			}
		}
		f := mustOpen(t, w, &buf)
		for k := range f.KeyframesFrom(f.First, f.Ticks) {
			c := f.Cursor(k)
			for position, want := range ticks[k.Position:] {
				if position%70 == 0 {
					c = c.Clone()
				}
				if err := c.Tick(); err != nil || !bytes.Equal(c.Entries, want) {
					t.Fatalf("%+v: position %d from %d is wrong: %v", h, c.Position, k.Position, err)
				}
			}
			if err := c.Tick(); !errors.Is(err, io.EOF) {
				t.Fatalf("%+v: at the end: %v", h, err)
			}
		}
	}
}

func TestLongStretchWithoutAFlushStaysReadable(t *testing.T) {
	const ticks = 3*maxChunkTicks + 5
	var buf bytes.Buffer
	w := NewWriter(&buf, Header{TickRate: 1})
	w.Keyframe(Keyframe{Jump: true}, nil)
	for range ticks {
		if err := w.Tick(nil); err != nil {
			t.Fatal(err)
		}
	}
	if f := mustOpen(t, w, &buf); f.Ticks != ticks {
		t.Fatalf("read %d ticks", f.Ticks)
	}
}

func TestBoundedIndexFindsEveryKeyframe(t *testing.T) {
	const keyframes = 5 * maxIndexed
	data := withStartingState()
	for position := 1; position < keyframes; position++ {
		data = appendChunk(data, kindTicks, ticksPayload(position-1, 1, 1<<opBits))
		data = appendChunk(data, kindKeyframe, Keyframe{Position: position, Tick: uint64(position)}.append(nil))
	}
	f, err := open(data)
	if err != nil || f.Keyframes != keyframes || len(f.index.keyframes) > maxIndexed {
		t.Fatalf("%v, or the index is too large", err)
	}
	for position := range keyframes {
		if k, err := f.KeyframeAt(position); err != nil || k.Position != position || position-f.index.before(position).Position >= 8 {
			t.Fatalf("for %d: %+v, %v", position, k, err)
		}
	}
}

// stored returns a DEFLATE block that holds data as it is, and then a flush.
func stored(data ...byte) []byte {
	n := uint16(len(data))
	return slices.Concat(le.AppendUint16(le.AppendUint16([]byte{0}, n), ^n), data, []byte{0, 0, 0, 0xff, 0xff})
}

func ticksPayload(position, ticks int, ops ...byte) []byte {
	return append(appendUvarints(nil, position, ticks, len(ops)), stored(ops...)...)
}

func withHeader(h Header) []byte {
	return appendChunk(appendCRC(le.AppendUint32([]byte(Magic), h.Format()), 0), kindHeader, h.append(nil))
}

// withStartingState is a replay of two players up to its starting state.
func withStartingState() []byte {
	return appendChunk(withHeader(Header{Players: 2, InputSize: 1, TickRate: 60}), kindKeyframe, append(Keyframe{Jump: true}.append(nil), lastBlock...))
}

// readAll returns the first error of any part of a replay.
func readAll(data []byte) error {
	f, err := open(data)
	if err != nil {
		return err
	}
	for k := range f.KeyframesFrom(f.First, f.Ticks) {
		src, err := f.Save(k.Offset)
		if err == nil {
			_, err = io.Copy(io.Discard, src)
		}
		if err != nil {
			return err
		}
	}
	for c := f.Cursor(f.First); err == nil; {
		err = c.Tick()
	}
	return err
}

func TestForgeriesWithValidCRCsAreDamage(t *testing.T) {
	const play1, play2 = 1 << opBits, 2 << opBits
	then := func(kind byte, payload []byte) []byte { return appendChunk(withStartingState(), kind, payload) }
	if err := readAll(then(kindTicks, ticksPayload(0, 2, opPresent|1<<opBits, 7, play2))); !errors.Is(err, io.EOF) {
		t.Fatalf("the valid file gives %v", err)
	}
	for _, forged := range []struct {
		want string
		data []byte
	}{
		{"header is malformed", withHeader(Header{Players: 1 << 17, InputSize: 1 << 17, TickRate: 60})},
		{"header is malformed", withHeader(Header{})},
		{"first chunk", then(kindHeader, Header{TickRate: 1}.append(nil))},
		{"starting state is missing", appendChunk(withHeader(Header{TickRate: 1}), kindTicks, ticksPayload(0, 1, play1))},
		{"unknown kind", then('X', []byte{1})},
		{"position 5 follows 0", then(kindTicks, ticksPayload(5, 1, play1))},
		{"position 1 follows 0", then(kindEnd, appendUvarints(nil, 1))},
		{"after the recording's end", append(then(kindEnd, appendUvarints(nil, 0)), 1)},
		{"tick 9 stands at tick 0", then(kindKeyframe, Keyframe{Tick: 9}.append(nil))},
		{"out of range", then(kindTicks, ticksPayload(0, maxChunkTicks+1, play1))},
		{"does not unpack", then(kindKeyframe, append(Keyframe{Size: MaxSave}.append(nil), lastBlock...))},
		{"does not unpack", then(kindTicks, append(appendUvarints(nil, 0, 1, 1), stored(play1, play1)...))},
		{"malformed", then(kindTicks, ticksPayload(0, 1, play2))},
		{"malformed", then(kindTicks, ticksPayload(0, 2, play1))},
		{"malformed", then(kindTicks, ticksPayload(0, 1, opPlay, play1))},
		{"malformed", then(kindTicks, ticksPayload(0, 1, opPresent|2<<opBits, 7, play1))},
		{"malformed", then(kindTicks, ticksPayload(0, 1, play1, opAbsent))},
		{"malformed", then(kindTicks, ticksPayload(0, 1, play1, opChecksum, 1, 2, 3))},
	} {
		if err := readAll(forged.data); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), forged.want) {
			t.Errorf("got %v, want damage: %s", err, forged.want)
		}
	}
}
