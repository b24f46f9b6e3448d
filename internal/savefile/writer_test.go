package savefile

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestDocumentIsReadAsItWasWritten(t *testing.T) {
	eachDocument(t, 50, func(t *testing.T, doc *Document) {
		var plain []byte
		for _, doc.Compressed = range []bool{false, true} {
			var file, again bytes.Buffer
			noError(t, doc.Write(&file))
			if !doc.Compressed {
				plain = bytes.Clone(file.Bytes())
			}
			got, err := Read(&file, testBudget())
			noError(t, err)
			if got.Tick != doc.Tick || *got.Rand != *doc.Rand || !reflect.DeepEqual(got.Meta, doc.Meta) || !reflect.DeepEqual(got.Slots, doc.Slots) {
				t.Errorf("the head is %+v, want %+v", got.Head, doc.Head)
			}
			for i, table := range doc.Tables {
				for slot := range table.Live {
					if a, b := got.Tables[i].At(slot), table.At(slot); !bytes.Equal(a.Data, b.Data) {
						t.Errorf("got %v, want %v", a, b)
					}
				}
			}
			got.Compressed = false
			if noError(t, got.Write(&again)); !bytes.Equal(again.Bytes(), plain) {
				t.Error("writing it again gives other bytes")
			}
		}
	})
}

// writeChunks writes a save whose head is followed by a chunk for each of objects,
// which must be no shorter than chunkTarget.
func writeChunks(t *testing.T, compress bool, objects [][]byte) []byte {
	schema := NewSchema(nil)
	noError(t, schema.Finish())
	var file bytes.Buffer
	w := NewWriter(&file, &Head{Schema: schema, Compressed: compress})
	for _, object := range objects {
		w.StartObject()
		w.Buf = append(w.Buf, object...)
	}
	noError(t, w.Close())
	return file.Bytes()
}

func readChunks(file []byte) (chunks [][]byte, err error) {
	r, err := NewReader(bytes.NewReader(file), testBudget())
	if err != nil {
		return nil, err
	}
	for chunk, err := r.ReadHead(nil); ; chunk, err = r.Next() {
		if chunks = append(chunks, bytes.Clone(chunk)); err != nil || r.ended {
			return chunks, err
		}
	}
}

func TestNoObjectSpansTwoChunksWhateverItsSize(t *testing.T) {
	var objects [][]byte
	random := rand.NewChaCha8([32]byte{})
	for i, size := range []int{chunkTarget, maxBlock - 1, maxBlock, maxBlock + 1, chunkTarget, 2 * maxBlock} {
		object := bytes.Repeat([]byte{byte(i)}, size)
		if i%2 == 0 {
			_, _ = random.Read(object) // so that it does not compress
		}
		objects = append(objects, object)
	}
	for _, compress := range []bool{false, true} {
		chunks, err := readChunks(writeChunks(t, compress, objects))
		if noError(t, err); !slices.EqualFunc(chunks, objects, bytes.Equal) {
			t.Errorf("compressed %v: the %d chunks are not the %d objects", compress, len(chunks), len(objects))
		}
	}
}

func TestBlockThatIsMovedRepeatedOrMissingIsDamage(t *testing.T) {
	object := make([]byte, chunkTarget)
	file := writeChunks(t, false, [][]byte{object, object, object, object})
	const size = blockHeaderSize + chunkTarget + sumSize
	n := len(file) - 3*size
	start, a, b, last := file[:n], file[n:n+size], file[n+size:n+2*size], file[n+2*size:]
	_, err := readChunks(slices.Concat(start, a, b, last))
	noError(t, err)
	for name, blocks := range map[string][][]byte{"moved": {start, b, a, last}, "repeated": {start, a, a, b, last}, "missing": {start, a, last}} {
		if _, err := readChunks(slices.Concat(blocks...)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
