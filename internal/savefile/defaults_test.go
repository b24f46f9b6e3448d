package savefile

import (
	"bytes"
	"testing"
)

func TestDefaultIsValidAndIsTheDeclaredOneOrZero(t *testing.T) {
	eachDocument(t, 100, func(t *testing.T, doc *Document) {
		for _, d := range doc.Schema.Decls {
			data, err := doc.Schema.AppendDefault([]byte{}, d.Type, nil, testBudget())
			noError(t, err)
			if validLength(doc, d.Type, data) != len(data) {
				t.Fatalf("the default of %s is invalid: %x", d.Name, data)
			}
			v := Value{Schema: doc.Schema, Type: d.Type, Data: data}
			if d.Default == nil && !v.IsZero() || d.Default != nil && !bytes.Equal(data, d.Default) {
				t.Errorf("the default of %s is %x, and %x was declared", d.Name, data, d.Default)
			}
		}
	})
}

func TestInheritedDefaultWinsUnlessItIsZero(t *testing.T) {
	inner, outer := &Decl{Name: "Inner", Version: 1}, &Decl{Name: "Outer", Version: 1}
	s := NewSchema([]*Decl{inner, outer})
	inner.Type.SetForm("int8")
	outer.Type.SetForm("struct")
	outer.Type.Fields = []Field{{Name: "Set", Type: inner.Type}, {Name: "Unset", Type: inner.Type}}
	noError(t, s.CheckTypes())
	inner.Default, outer.Default = []byte{7}, []byte{3, 0}
	if got, err := s.AppendDefault(nil, outer.Type, nil, testBudget()); !bytes.Equal(got, []byte{3, 7}) {
		t.Errorf("got %v, %v", got, err)
	}
}
