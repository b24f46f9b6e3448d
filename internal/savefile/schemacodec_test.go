package savefile

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

func TestSchemaParsesToWhatWasEncoded(t *testing.T) {
	eachDocument(t, 100, func(t *testing.T, doc *Document) {
		parsed, err := parseSchema(doc.Schema.encoded, testBudget())
		noError(t, err)
		for i, want := range doc.Schema.Decls {
			if got := parsed.Decls[i]; !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		if !parsed.Equal(doc.Schema) {
			t.Error("it encodes to other bytes, so shared types were not kept shared")
		}
	})
}

func TestAnyCutOfASchemaIsDamage(t *testing.T) {
	eachDocument(t, 10, func(t *testing.T, doc *Document) {
		for n := range doc.Schema.encoded {
			if _, err := parseSchema(doc.Schema.encoded[:n], testBudget()); !errors.Is(err, ErrDamaged) {
				t.Fatalf("cut to %d bytes: %v", n, err)
			}
		}
	})
}

func TestTypeCodesAreThoseOfTheSpecification(t *testing.T) {
	const byCode = `bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128
		fixed string time id ref own any anyOwn array struct slice map pointer interface`
	for i, form := range strings.Fields(byCode) {
		if typ := new(Type); !typ.SetForm(form) || typ.code() != i+1 || typ.Form() != form {
			t.Errorf("%s does not have the code %d", form, i+1)
		}
	}
	if codeDeclared != 28 || codeEarlier != 29 {
		t.Errorf("the references have the codes %d and %d", codeDeclared, codeEarlier)
	}
}
