package save_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// failingLoader returns a function that loads a bad file into one world, and checks
// that the world and its snapshot are as they were.
func failingLoader(t *testing.T) func(file []byte) error {
	w := newWorld(t, zooSchema())
	biota.Create(w, Critter{Name: "bystander"})
	sum, snapshot := w.Checksum(), w.Snapshot()
	return func(file []byte) error {
		_, err := save.Read(bytes.NewReader(file), w)
		if w.Checksum() != sum || !snapshot.Valid() {
			t.Fatalf("the world changed, with the error %v", err)
		}
		return err
	}
}

func TestAnyFlippedBitIsDamageAndLeavesTheWorldAlone(t *testing.T) {
	try := failingLoader(t)
	for _, format := range []save.Option{{}, save.Compress()} {
		file := write(t, zoo(t), format, save.WithMeta(fixtureMeta))
		for bit := range 8 * len(file) {
			file[bit/8] ^= 1 << (bit % 8)
			if err := try(file); !errors.Is(err, save.ErrDamaged) {
				t.Fatalf("with bit %d flipped: %v", bit, err)
			}
			file[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func TestAnyCutIsTruncationAndLeavesTheWorldAlone(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		try, file := failingLoader(t), write(t, zoo(t), format)
		wantError(t, try(nil), save.ErrEmpty)
		if file[0] == '{' {
			file = bytes.TrimSpace(file)
		}
		for n := 1; n < len(file); n++ {
			if err := try(file[:n]); !errors.Is(err, save.ErrCut) {
				t.Fatalf("cut to %d bytes: %v", n, err)
			}
		}
	})
}

// frame builds a binary save from docs/save-format.md alone, with right checksums
// round any contents.
func frame(format uint16, chunks ...[]byte) []byte {
	var file []byte
	var sum uint32
	le := binary.LittleEndian
	put := func(b []byte) {
		sum = crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), b)
		file = le.AppendUint32(append(file, b...), sum)
	}
	put(le.AppendUint16([]byte("\x89BSV\r\n\x1a\n"), format))
	for i, chunk := range chunks {
		flags := byte(0)
		if i == len(chunks)-1 {
			flags = 4
		}
		put(le.AppendUint32(le.AppendUint32([]byte{flags}, uint32(len(chunk))), uint32(len(chunk))))
		put(chunk)
	}
	return file
}

// bodyOf returns the second chunk of a small plain save without metadata.
func bodyOf(file []byte) []byte { return slices.Clone(file[14+13+1+4+13 : len(file)-4]) }

var noMeta = []byte{0}

type Cell struct {
	On   bool
	Next biota.Ref[Cell]
}

func cellSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Cell](s, "Cell")
	return s
}

// cells is the head of a save of Cells, up to the slots.
const cells = "\x16" + "\x01\x04Cell\x00\x01" + "\x17\x02\x02On\x01\x04Next\x12\x01" + "\x00" + "\x09\x00\x00\x00\x00\x00\x00\x00" + "\x00"

func cellFile(slots, objects string) []byte { return frame(1, noMeta, []byte(cells+slots+objects)) }

func TestFileBuiltFromTheSpecificationLoads(t *testing.T) {
	w, _ := load(t, cellSchema(), cellFile("\x02\x14\x0a", "\x01\x01\x00\x00\x01\x00\x00\x04\x00"))
	if c := only[Cell](t, w); w.Tick() != 9 || !c.On || c.Next.String() != "Cell#1.1" || !c.Next.Alive(w) {
		t.Errorf("tick %d, %+v", w.Tick(), c)
	}
	if got := biota.Create(w, Cell{}).String(); got != "Cell#0.3" {
		t.Errorf("the free slot gave %s", got)
	}
}

func TestImpossibleContentsBehindRightChecksumsAreDamage(t *testing.T) {
	const one, sound = "\x01\x0a", "\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	const hundred = "\x01\x0b\x64"
	ahead := "\x00\x02\x00\x00\x00\x00\x00\x04\x00"
	other := biota.NewSchema() // which takes the way of a changed schema
	biota.Register[Cell](other, "Cell")
	biota.Register[Marker](other, "Marker")
	for words, file := range map[string][]byte{
		"ahead of its slot":   cellFile(one, ahead),
		"Cell#99.1":           cellFile(hundred, strings.Repeat(sound, 99)+ahead),
		"holds the handle 2#": cellFile(hundred, "\x00\x01\x00\x00\x00\x00\x00\x08\x00"+strings.Repeat(sound, 99)),
		"2 for a bool":        cellFile(one, "\x02"+sound[1:]),
		"holds less":          cellFile(one, ""),
		"holds more":          cellFile(one, sound+sound),
		"impossible slots":    cellFile("\x01\x02", sound),
	} {
		wantError(t, loadError(t, cellSchema(), file), save.ErrDamaged, words)
		wantError(t, loadError(t, other, file), save.ErrDamaged, words)
	}
	wantError(t, loadError(t, cellSchema(), cellFile(one, sound[1:])), save.ErrDamaged, "Cell.Next ends early")
}

func TestEachKindOfBadFileIsNamed(t *testing.T) {
	try, file := failingLoader(t), write(t, zoo(t))
	wantError(t, try([]byte(" \r\n")), save.ErrEmpty)
	wantError(t, try(frame(2, noMeta)), save.ErrNewer, "format 2")
	wantError(t, try([]byte(`{"moons": 1, "biota": 2}`)), save.ErrNewer, "format 2")
	wantError(t, try(bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n"))), save.ErrDamaged, "as text")
	for _, foreign := range []string{"\x89PNG\r\n\x1a\n....", "PK\x03\x04", "hello", "[1]", `{"name": "package.json"}`, "\x00\x00\x00\x00"} {
		wantError(t, try([]byte(foreign)), save.ErrForeign)
	}

	w, path := zoo(t), filepath.Join(t.TempDir(), "slot.biota")
	_, err := save.ReadFile(path, w)
	wantError(t, err, fs.ErrNotExist, path)
	if err := os.WriteFile(path, append(file, 0), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err = save.ReadFile(path, w)
	wantError(t, err, save.ErrDamaged, path, "follow its end")
	_, err = save.Read(io.MultiReader(bytes.NewReader(file[:99]), iotest.ErrReader(fs.ErrClosed)), w)
	wantError(t, err, fs.ErrClosed)
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestGreatClaimsCostLittleMemory(t *testing.T) {
	bomb := newWorld(t, zooSchema())
	biota.Create(bomb, Critter{Name: strings.Repeat("a", 40<<20)})
	const allSlots = "\x80\x80\x80\x20"
	for name, c := range map[string]struct {
		schema *biota.Schema
		file   []byte
		limit  int64
		kind   error
	}{
		"empty slots":      {cellSchema(), cellFile("\x01\x0d"+allSlots, ""), 1 << 29, save.ErrTooLarge},
		"the same, older":  {zooSchema(), cellFile("\x01\x0d"+allSlots, ""), 1 << 29, save.ErrTooLarge},
		"absent objects":   {cellSchema(), cellFile("\x01\x0b\x80\x80\x80\x08", ""), 1 << 30, save.ErrDamaged},
		"the same, older ": {zooSchema(), cellFile("\x01\x0b\x80\x80\x80\x08", ""), 1 << 30, save.ErrDamaged},
		"compressed":       {zooSchema(), write(t, bomb, save.Compress()), 2 << 20, save.ErrTooLarge},
		"a far JSON slot":  {cellSchema(), []byte(`{"objects": [{"id": "Cell#67000000.1"}]}`), 1 << 30, save.ErrTooLarge},
		"long JSON":        {cellSchema(), []byte("{" + strings.Repeat(" ", 20<<20)), 1 << 20, save.ErrTooLarge},
		"long and foreign": {cellSchema(), make([]byte, 20<<20), 1 << 30, save.ErrForeign},
	} {
		t.Run(name, func(t *testing.T) {
			var err error
			if n := allocated(func() { err = loadError(t, c.schema, c.file, save.MaxBytes(c.limit)) }); n > 12<<20 {
				t.Errorf("%d bytes were allocated", n)
			}
			wantError(t, err, c.kind)
		})
	}
}

func TestMaxBytesIsNearWhatLoadingTakes(t *testing.T) {
	w := zoo(t)
	for range 2000 {
		biota.Create(w, Critter{Forces: []Force{&Spring{Rest: make([]float32, 250)}}})
	}
	file := write(t, w, save.Compress())
	wantError(t, loadError(t, zooSchema(), file, save.MaxBytes(2<<20)), save.ErrTooLarge, "2097152", "MaxBytes")
	load(t, zooSchema(), file, save.MaxBytes(4<<20))
}

func TestFieldsThatJSONLeavesOutCountAgainstMaxBytes(t *testing.T) {
	list := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	file := func(fields, value string) []byte {
		return fmt.Appendf(nil, `{"schema": [{"name": "T", "type": {"struct": [%s]}}], "objects": [{"type": "T", "value": %s}]}`, fields, value)
	}
	for name, file := range map[string][]byte{
		"at each depth": file(`["next", {"pointer": {"named": "T"}}],`+list(1000, `["f%d", {"struct": []}]`),
			strings.Repeat(`{"next":`, 9000)+"null"+strings.Repeat("}", 9000)),
		"in the report": file(`["first", {"number": 1, "struct": [`+list(500, `["f%d", "bool"]`)+`]}],`+list(500, `["g%d", {"same": 1}]`),
			"{"+list(500, `"g%d": {}`)+"}"),
	} {
		var err error
		if n := allocated(func() { err = loadError(t, cellSchema(), file, save.MaxBytes(2<<20), save.AllowUnknown()) }); n > 12<<20 {
			t.Errorf("%s: %d bytes were allocated", name, n)
		}
		if !errors.Is(err, save.ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
