package biota_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/biota/biota"
)

func TestHandlesRoundTripThroughEncodingJSON(t *testing.T) {
	type message struct {
		Ref, Nil biota.Ref[Item]
		Own      *biota.Own[Item]
		Any      []biota.Any[Weighed]
		Keys     map[biota.AnyOwn[Weighed]]int
		ID       biota.ID
	}
	w := newWorld(t)
	r := items(w, 3)[2].Recycle(w)
	a, _ := biota.As[Weighed](w, r.ID())
	sent := message{Ref: r, Own: new(r.Own()), Any: []biota.Any[Weighed]{a}, Keys: map[biota.AnyOwn[Weighed]]int{a.Own(): 1}, ID: 7}
	text, err := json.Marshal(sent)
	succeeds(t, err)
	equal(t, string(text), `{"Ref":"1#2.2","Nil":"nil","Own":"1#2.2","Any":["1#2.2"],"Keys":{"1#2.2":1},"ID":7}`)
	got := message{Nil: r}
	succeeds(t, json.Unmarshal(text, &got))
	equal(t, reflect.DeepEqual(got, sent), true)

	for _, bad := range []string{"", "1#2", "1#2.2x", "Item#2.2", "-1#2.2", "1#67108864.1", "1#2.16777216", "16384#0.1", "1# 2.2"} {
		fails(t, got.Ref.UnmarshalText([]byte(bad)), "is not a handle", "3#17.2")
		equal(t, got.Ref, r)
	}
}

func TestHandlesCompareByID(t *testing.T) {
	w := newWorld(t)
	refs := items(w, 2)
	a, b := refs[0], refs[1]
	equalSlices(t, slices.SortedFunc(slices.Values([]biota.Ref[Item]{b, {}, a}), biota.Ref[Item].Compare), biota.Ref[Item]{}, a, b)
	first, _ := biota.As[Weighed](w, a.ID())
	second, _ := biota.As[Weighed](w, biota.Create(w, Mote{}).ID())
	equalSlices(t, []int{b.Own().Compare(a.Own()), first.Compare(second), first.Own().Compare(first.Own())}, 1, -1, 0)
}

func TestRefOfChecksTheTypeAlone(t *testing.T) {
	w := newWorld(t)
	r := items(w, 1)[0]
	r.Destroy(w)
	got, ok := biota.RefOf[Item](w, r.ID())
	equal(t, ok && got == r, true)
	_, isMote := biota.RefOf[Mote](w, r.ID())
	_, isNil := biota.RefOf[Item](w, 0)
	equal(t, isMote || isNil, false)
}
