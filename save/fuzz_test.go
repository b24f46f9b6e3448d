package save_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/savejson"
	"github.com/biota/biota/save"
)

const fuzzLimit = 1 << 20

var kinds = []error{save.ErrEmpty, save.ErrForeign, save.ErrCut, save.ErrDamaged, save.ErrInvalid, save.ErrNewer, save.ErrTooLarge, save.ErrSchema}

// fuzzReaders gives each input, once wrapped, to games of several schemas and to
// the tools.
func fuzzReaders(f *testing.F, wrap func([]byte) []byte) {
	shops, _ := shopSchema("axe", "bow", "sword=bow", "wand=")
	schemas := []*biota.Schema{shops, zooSchema(), version3(), cellSchema(), mineSchema()}
	f.Fuzz(func(t *testing.T, input []byte) {
		file := wrap(input)
		for _, s := range schemas {
			w := newWorld(t, s)
			_, err := save.Read(bytes.NewReader(file), w, save.MaxBytes(fuzzLimit), save.AllowUnknown())
			if err == nil {
				again, _ := load(t, s, write(t, w))
				wantSame(t, again, w)
				w.EndTick()
			} else if !slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }) {
				t.Fatalf("an error of no kind: %v", err)
			}
		}
		doc, err := savefile.Read(bytes.NewReader(file), savefile.NewBudget(fuzzLimit))
		if err != nil {
			doc, err = savejson.Read(bytes.NewReader(file), savejson.Options{Budget: savefile.NewBudget(fuzzLimit)})
		}
		if err == nil {
			useAsTheToolsDo(t, doc)
		}
	})
}

func useAsTheToolsDo(t *testing.T, doc *savefile.Document) {
	var text, binary bytes.Buffer
	if err := errors.Join(savejson.Write(&text, doc), doc.Write(&binary)); err != nil {
		t.Fatal(err)
	}
	if _, err := savefile.Read(&binary, savefile.NewBudget(1<<28)); err != nil {
		t.Fatalf("its binary form does not load: %v", err)
	}
	again, err := savejson.Read(bytes.NewReader(text.Bytes()), savejson.Options{Budget: savefile.NewBudget(1 << 28)})
	if err != nil {
		t.Fatalf("its JSON does not load: %v\n%s", err, &text)
	}
	for d := range savefile.Diff(doc, again) {
		t.Fatalf("JSON lost something: %+v", d)
	}
	doc.Links()
}

func FuzzBinary(f *testing.F) {
	f.Add(write(f, zoo(f), save.WithMeta(fixtureMeta)))
	f.Add(write(f, zoo(f), save.Compress()))
	f.Add(write(f, firstShop(f)))
	f.Add(write(f, mine(f)))
	fuzzReaders(f, func(file []byte) []byte { return file })
}

func FuzzBinaryBehindTheChecksum(f *testing.F) {
	f.Add(bodyOf(write(f, zoo(f))))
	f.Add(bodyOf(write(f, firstGame(f))))
	f.Add(bodyOf(write(f, firstShop(f))))
	f.Add(bodyOf(write(f, mine(f))))
	f.Add([]byte(cells + "\x02\x14\x0a\x01\x01\x00\x00\x01\x00\x00\x04\x00"))
	fuzzReaders(f, func(body []byte) []byte { return frame(1, noMeta, body) })
}

func FuzzJSON(f *testing.F) {
	f.Add(write(f, zoo(f), save.JSON(), save.WithMeta(fixtureMeta)))
	f.Add(write(f, firstGame(f), save.JSON()))
	f.Add(write(f, firstShop(f), save.JSON()))
	f.Add(write(f, mine(f), save.JSON()))
	f.Add([]byte(handWritten))
	f.Add([]byte(`/* old */ {"versions": {"Sword": 1}, "objects": [{"type": "Sword", "value": {"Damage": 8,},},], "free": ["Hero#2.3"]} //`))
	fuzzReaders(f, func(file []byte) []byte { return file })
}
