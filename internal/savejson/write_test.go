package savejson

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/biota/biota/internal/savefile"
)

func TestTextTooLongToReadIsNotWritten(t *testing.T) {
	const file = `{"schema": [{"name": "N", "type": "int8"}], "objects": [{"type": "N", "value": 1}]}`
	doc, err := Read(strings.NewReader(file), Options{Budget: savefile.NewBudget(1 << 20)})
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	if err := Write(&text, doc); err != nil {
		t.Fatal(err)
	}
	if err := write(io.Discard, doc, text.Len()); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := write(io.Discard, doc, text.Len()-1); !errors.Is(err, savefile.ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
