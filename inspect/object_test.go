package inspect

import (
	"net/http"
	"strings"
	"testing"

	"github.com/biota/biota"
)

// flatten indexes a tree by path.
func flatten(n *node, into map[string]*node) map[string]*node {
	into[n.Path] = n
	for _, part := range n.Parts {
		flatten(part, into)
	}
	return into
}

func (c client) fieldsOf(id string, form ...string) map[string]*node {
	c.t.Helper()
	return flatten(ask[objectReply](c, "object", append(form, "id", id)...).Fields, map[string]*node{})
}

func TestFieldsShowWhatTheyWere(t *testing.T) {
	z := newZoo(t)
	ref := z.add(Beast{Bag: map[string][2]int{"kept": {1, 2}, "lost": {}}, Brain: Wander{1}, Kids: make([]biota.Own[Beast], 2)})
	z.tick(func() {
		b := ref.Write(z.w)
		b.Bag = map[string][2]int{"kept": {1, 3}, "won": {}}
		b.Brain, b.Kids, b.Mood, b.Next = &Chase{}, b.Kids[:1], 1, &Vec{}
	})
	got := map[string]string{}
	fields := z.fieldsOf("Beast#0.1")
	for path, n := range fields {
		if n.Was != nil {
			got[path] = n.Was.Text + " to " + n.Text
		}
	}
	want := map[string]string{
		`.Bag["kept"][1]`: "2 to 3", `.Bag["lost"]`: "[0, 0] to absent", `.Bag["won"]`: "absent to [0, 0]",
		".Brain": "Wander{1} to *Chase{nil}", ".Kids[1]": "nil to absent", ".Mood": "0 to 1", ".Next": "nil to {0, 0}",
	}
	equal(t, "how many changed", len(got), len(want))
	for path := range want {
		equal(t, path, got[path], want[path])
	}
	equal(t, "the holder of a change is marked", fields[".Bag"].Changed && !fields[".Body"].Changed, true)
	equal(t, "a constant's name", fields[".Mood"].Note, "cross")
	equal(t, "a handle's type", fields[".Target"].Type, "Ref[Beast]")
	equal(t, "a field tagged -", fields[".Cache"], nil)
}

func TestLargeValuesAreFoldedPagedAndCut(t *testing.T) {
	z := newZoo(t)
	z.add(Beast{Name: strings.Repeat("é", maxFullText), Kids: make([]biota.Own[Beast], 120), Mood: 9})
	fields := z.fieldsOf("Beast#0.1")
	equal(t, "the list", fields[".Kids"].Text, "120 items")
	equal(t, "its parts", len(fields[".Kids"].Parts), 0)
	if n := fields[".Name"]; n.Editable || !strings.HasSuffix(n.Text, `é"…`) {
		t.Errorf("a name that is cut ends in %q, and Editable is %t", n.Text[len(n.Text)-8:], n.Editable)
	}
	fields = z.fieldsOf("Beast#0.1", "open", ".Kids", "from", "100.Kids", "shut", ".Body.Pos")
	equal(t, "the last page", len(fields[".Kids"].Parts), 20)
	equal(t, "its first item", fields[".Kids"].Parts[0].Label, "[100]")
	equal(t, "a folded field", fields[".Body.Pos.X"], nil)
}

func TestDeadObjectShowsItsLastFields(t *testing.T) {
	z := newZoo(t)
	ref := z.add(Beast{Name: "moth"})
	z.tick(func() { ref.Destroy(z.w) })
	if n := z.fieldsOf("Beast#0.1")[".Name"]; n.Text != `"moth"` || n.Editable {
		t.Errorf("its name is %+v", n)
	}
	z.tick(func() { z.add(Beast{}) })
	for _, id := range []string{"Beast#0.1", "Beast#0.0", "Beast#9999999.1"} {
		if o := ask[objectReply](z.client, "object", "id", id); !o.Dead || o.Fields != nil {
			t.Errorf("%s is %+v", id, o)
		}
	}
	for _, id := range []string{"", "Beast", "Beast#1", "Beast#99999999999.1", "Beast#0.16777217"} {
		z.refuses(http.StatusBadRequest, "is not a handle", "object", "id", id)
	}
}
