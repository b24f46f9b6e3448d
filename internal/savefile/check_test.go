package savefile

import (
	"bytes"
	"strings"
	"testing"

	"github.com/biota/biota/internal/plan"
)

// validLength returns the length of the value at the start of data, or -1.
func validLength(doc *Document, t *Type, data []byte) int {
	c := checker{schema: doc.Schema, doc: doc, data: data}
	if c.value(t) != nil {
		return -1
	}
	return len(data) - len(c.data)
}

func TestCheckerTakesExactlyOneWholeValue(t *testing.T) {
	eachDocument(t, 60, func(t *testing.T, doc *Document) {
		for _, table := range doc.Tables {
			data := table.At(0).Data
			if n := validLength(doc, table.Type, append(data, 1)); n != len(data) {
				t.Fatalf("it took %d of the %d bytes of %v", n, len(data), table.At(0))
			}
			if len(data) < table.Type.MinSize || table.Type.Sized && len(data) != table.Type.MinSize {
				t.Errorf("%v has %d bytes, and its type says %+v", table.At(0), len(data), table.Type)
			}
			for n := range data {
				if validLength(doc, table.Type, data[:n]) >= 0 {
					t.Fatalf("it passed the first %d bytes of %v", n, table.At(0))
				}
			}
		}
	})
}

// Value checks nothing, so it would panic on whatever the checker wrongly passed.
func TestWhateverTheCheckerPassesCanBeWalked(t *testing.T) {
	passed, refused := 0, 0
	eachDocument(t, 40, func(t *testing.T, doc *Document) {
		table := doc.Tables[0]
		for i := range table.At(0).Data {
			for _, b := range []byte{0, 1, 2, 3, 0x80, 0xff} {
				data := bytes.Clone(table.At(0).Data)
				data[i] = b
				n := validLength(doc, table.Type, data)
				if n < 0 {
					refused++
					continue
				}
				passed++
				if v, _ := doc.Schema.Cut(table.Type, data); len(v.Data) != n || v.String() == "" {
					t.Fatalf("with byte %d set to %d, the checker took %d bytes and Cut %d", i, b, n, len(v.Data))
				}
			}
		}
	})
	if passed < 100 || refused < 100 {
		t.Errorf("%d values passed and %d were refused, which tests too little", passed, refused)
	}
}

func TestCheckerNamesEachInvalidValue(t *testing.T) {
	of := func(form string, elem *Type) *Type {
		typ := &Type{Elem: elem}
		typ.SetForm(form)
		return typ
	}
	boolean, set, list := of("bool", nil), of("map", of("struct", nil)), of("pointer", nil)
	set.Key, list.Elem = boolean, list
	for _, c := range []struct {
		typ        *Type
		data, want string
	}{
		{boolean, "\x02", "2 for a bool"},
		{of("time", nil), "01234567\x00\xca\x9a\x3b", "1000000000 nanoseconds"},
		{of("string", nil), "\x80\x00", "impossible length"},
		{of("id", nil), "\x01\x00\x00\x00\x00\x00\x04\x00", "wrong type"},
		{of("interface", nil), "\x01", "starts with 1"},
		{of("slice", boolean), "\x03\x00\x07", "[1] holds 7"},
		{set, "\x03\x01\x01", "key twice"},
		{set, "\x03\x01\x00", "out of order"},
		{list, "\x02", "starts with 2"},
		{list, strings.Repeat("\x01", plan.MaxDepth+1) + "\x00", plan.ErrTooDeep.Error()},
	} {
		noError(t, measure([]*Type{c.typ}))
		check := checker{schema: NewSchema(nil), data: []byte(c.data)}
		if f := check.value(c.typ); f == nil || !strings.Contains(f.Error(), c.want) {
			t.Errorf("the %s %.20q: got %v, want %q", c.typ.Form(), c.data, f, c.want)
		}
	}
}
