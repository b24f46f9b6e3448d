package savefile_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/save"
)

// documentWithOne returns a save whose only object is v, of the type Thing.
func documentWithOne[T any](t *testing.T, v T) *savefile.Document {
	t.Helper()
	schema := biota.NewSchema()
	biota.Register[T](schema, "Thing")
	w, err := biota.NewWorld(schema)
	if err != nil {
		t.Fatal(err)
	}
	biota.Create(w, v)
	var file bytes.Buffer
	if err := save.Write(&file, w); err != nil {
		t.Fatal(err)
	}
	_, src, err := savefile.Sniff(&file)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := savefile.Read(src, savefile.NewBudget(savefile.DefaultLimit))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func wantDifferences(t *testing.T, a, b *savefile.Document, want ...string) {
	t.Helper()
	var got []string
	for d := range savefile.Diff(a, b) {
		got = append(got, fmt.Sprintf("%s: %s -> %s", d.Path, d.A, d.B))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDiffWithinOneSchemaFindsEachFieldAndCountsEmptyElements(t *testing.T) {
	type inner struct{ Text string }
	type thing struct {
		First, Same string
		Empty       []struct{}
		Last        *inner
	}
	a := thing{"a", "same", make([]struct{}, 1<<30), &inner{Text: "x"}}
	b := thing{"longer", "same", make([]struct{}, 2), &inner{Text: "y"}}
	wantDifferences(t, documentWithOne(t, a), documentWithOne(t, b),
		`.First: "a" -> "longer"`, ".Empty(length): 1073741824 -> 2", `.Last.Text: "x" -> "y"`)
}

func TestDiffAcrossSchemasComparesValuesAndNotTypes(t *testing.T) {
	type oldKey struct{ X, Y int8 }
	type newKey struct{ Y, X int64 }
	type old struct {
		List [2]int8
		Map  map[oldKey]int8
	}
	type current struct {
		Map  map[newKey]uint16
		List []int32
	}
	a := old{[2]int8{1, 2}, map[oldKey]int8{{X: 1, Y: 2}: 3}}
	b := current{map[newKey]uint16{{X: 1, Y: 2}: 4}, []int32{1, 2}}
	wantDifferences(t, documentWithOne(t, a), documentWithOne(t, b), ".Map[{X: 1, Y: 2}]: 3 -> 4")
}
