package inspect

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func spellChanges(list changeList) string {
	var lines []string
	for _, o := range append([]objectChange{{Kind: "world", Fields: list.World}}, list.Objects...) {
		line := strings.TrimSpace(o.Kind + " " + o.ID)
		for _, f := range o.Fields {
			if f.Path != "" && f.Path != "random state" {
				line += fmt.Sprintf(", %s %s>%s", f.Path, f.Was.Text, f.Now.Text)
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestChangesNameObjectsAndFields(t *testing.T) {
	z := newZoo(t)
	a, b, c, d := z.add(Beast{}), z.add(Beast{}), z.add(Beast{}), z.add(Beast{})
	z.tick(func() {
		a.Write(z.w).Pos.X, a.Write(z.w).Kids = 2, []biota.Own[Beast]{b.Own()}
		b.Disown(z.w)
		c.Write(z.w) // a write alone is no change
		d.Recycle(z.w)
		z.add(Beast{}).Destroy(z.w)
	})
	equal(t, "the changes", spellChanges(ask[changeList](z.client, "changes")), "world, tick 0>1; modified Beast#0.1, Pos.X 0>2, Kids nil>[Beast#1.1]; "+
		"modified Beast#1.1, owned by the world true>false; destroyed Beast#3.1; created Beast#3.2; reused Beast#4.1, free slot's generation 0>1")
	list := ask[changeList](z.client, "changes", "kind", "modified", "offset", "1")
	equal(t, "the second of a kind", fmt.Sprint(list.Total, list.Counts["created"], len(list.Objects), list.Objects[0].ID), "2 1 1Beast#1.1")
	equal(t, "the first tick is compared with", ask[changeList](z.client, "changes", "at", "0").Before, "")
}

func TestChangesAgreeWithTheWorlds(t *testing.T) {
	z := newZoo(t)
	for range 40 {
		z.churn()
		var got, want []string
		for c := range z.w.Changes(z.history.Ago(1)) {
			want = append(want, strings.ToLower(c.Kind.String())+name(c.ID))
		}
		for _, o := range ask[changeList](z.client, "changes").Objects {
			// The world's own list is of fields and lives alone.
			if o.Kind != "reused" && (len(o.Fields) > 1 || o.Fields[0].Path != "owned by the world") {
				got = append(got, o.Kind+o.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("tick %d:\n got %v\nwant %v", z.w.Tick(), got, want)
		}
	}
}

func TestChangesThatOutlastTheHistoryAreNeverCutShort(t *testing.T) {
	const beasts = 10
	for _, depth := range []int{1, 5} {
		z := newZoo(t)
		z.history = sim.NewHistory(z.w, depth)
		for range beasts {
			z.add(Beast{})
		}
		age := func() {
			for _, b := range biota.All[Beast](z.w).Write() {
				b.Age++
			}
		}
		z.tick(age)
		in := New(z.w, History(z.history))
		// Each visit is late from its start, and a tick follows it.
		browser := client{t, in, func() {
			if len(in.queue.jobs) > 0 {
				(<-in.queue.jobs).finish(time.Time{})
				z.tick(age)
			}
		}}
		list := ask[changeList](browser, "changes")
		equal(t, "the objects modified", list.Total, beasts)
		equal(t, "drifted", list.Drifted, true)
		browser.refuses(http.StatusGone, "pause the game", "changes", "at", fmt.Sprint(z.w.Tick()))
	}
}
