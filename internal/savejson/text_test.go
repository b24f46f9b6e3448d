package savejson

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/biota/biota/internal/savefile"
)

// encodings writes text in each encoding that is read, without the library that reads it.
var encodings = map[string]func(text string) []byte{
	"UTF-8":    func(text string) []byte { return []byte(text) },
	"UTF-16LE": func(text string) []byte { return units(binary.LittleEndian, utf16.Encode([]rune(text))) },
	"UTF-16BE": func(text string) []byte { return units(binary.BigEndian, utf16.Encode([]rune(text))) },
	"UTF-32LE": func(text string) []byte { return units(binary.LittleEndian, []rune(text)) },
	"UTF-32BE": func(text string) []byte { return units(binary.BigEndian, []rune(text)) },
}

func units[U uint16 | rune](order binary.ByteOrder, units []U) []byte {
	b, _ := binary.Append(nil, order, units) // their size is fixed
	return b
}

// eachForm runs f with text in every encoding and line end, with and without a BOM.
func eachForm(text string, f func(name string, file []byte)) {
	for name, encode := range encodings {
		for bomName, bom := range map[string]string{"": "", " BOM": "\ufeff"} {
			for endName, end := range map[string]string{" LF": "\n", " CRLF": "\r\n", " CR": "\r"} {
				f(name+bomName+endName, encode(bom+strings.ReplaceAll(text, "\n", end)))
			}
		}
	}
}

func readTitle(file []byte) (string, error) {
	meta, err := ReadMeta(bytes.NewReader(file), savefile.NewBudget(1<<20))
	return meta["title"], err
}

func TestEveryEncodingAndLineEndReadsAlike(t *testing.T) {
	const title = "é \U0001f41b \ufffd // /* ,]"
	long := strings.Repeat("\U0001f41b.", 200) // past the first piece that is read
	eachForm("// "+long+"\n{\"meta\": {\"title\": \""+title+"\",}, /* ü\n */\n\"objects\": [],\n}\n\x1a", func(name string, file []byte) {
		if got, err := readTitle(file); got != title || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	})
}

func TestEachCommentAndTrailingCommaIsFoundOnItsOwn(t *testing.T) {
	for _, end := range []string{"[]} //", "[/**/]}", "[{},\n]}", "[], }", "[],}"} {
		if got, err := readTitle([]byte(`{"meta": {"title": "t"}, "objects": ` + end)); got != "t" || err != nil {
			t.Errorf("%q: got %q, %v", end, got, err)
		}
	}
}

func TestErrorHasTheSameLineAndColumnInEveryEncoding(t *testing.T) {
	eachForm("{ // é\n/* ü\n\U0001f41b */ \"ñ\": ?}", func(name string, file []byte) {
		if _, err := readTitle(file); !errors.Is(err, savefile.ErrInvalid) || !strings.HasPrefix(err.Error(), "line 3, column 11: '?'") {
			t.Errorf("%s: got %v", name, err)
		}
	})
}

func TestWhatIsNotACharacterIsAnErrorAndIsNotReplaced(t *testing.T) {
	invalid := map[string]string{"UTF-8": "\xe9", "UTF-16LE": "\x00\xd8", "UTF-16BE": "\xdc\x00", "UTF-32LE": "\x00\x00\x11\x00", "UTF-32BE": "\x00\x00\xd8\x00"}
	for name, encode := range encodings {
		file := append(append(encode("\ufeff{\"objects\": [],\n\"meta\": {\"title\": \"\U0001f41b\ufffd"), invalid[name]...), encode(`."}}`)...)
		if _, err := readTitle(file); !errors.Is(err, savefile.ErrInvalid) || err.Error() != "line 2, column 22: "+notUnicode {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnyCutOfAnyEncodingIsReportedAsCut(t *testing.T) {
	for name, encode := range encodings {
		file := encode(`{"meta": {"title": "é"}, /* ü */ "objects": []}`)
		for n := 4; n < len(file); n++ {
			if _, err := readTitle(file[:n]); !errors.Is(err, savefile.ErrCut) {
				t.Errorf("%s cut to %d bytes: got %v", name, n, err)
			}
		}
	}
}
