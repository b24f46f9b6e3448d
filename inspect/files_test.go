package inspect

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

func saved(t *testing.T, w *biota.World, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := save.WriteFile(path, w); err != nil {
		t.Fatal(err)
	}
	return path
}

func opened(t *testing.T, paths ...string) client {
	t.Helper()
	in, err := Open(paths)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close() })
	return client{t, in, func() {}}
}

func TestFileShowsWhatItsWorldDid(t *testing.T) {
	z := newZoo(t)
	for range 12 {
		z.churn()
	}
	before := saved(t, z.w, "a.biota")
	z.churn()
	// A save does not say that Body is embedded.
	plain := strings.NewReplacer("Body.", "")
	for _, format := range []string{"b.biota", "b.json"} {
		files := opened(t, before, saved(t, z.w, format))
		equal(t, "the changes", plain.Replace(spellChanges(ask[changeList](files, "changes"))), spellChanges(ask[changeList](z.client, "changes")))
		equal(t, "the cycles", files.must("cycles"), z.must("cycles"))
		equal(t, "the count", ask[status](files, "status").Types[0].Count, z.w.Len())
		for _, id := range rowIDs(ask[tablePage](z.client, "table", "type", "Beast")) {
			equal(t, "the relations of "+id, files.must("relations", "id", id), z.must("relations", "id", id))
			inFile := files.fieldsOf(id)
			for path, want := range z.fieldsOf(id) {
				// A save does not hold the names of constants, and the whole object's summary has one.
				if want.Name = ""; path == "" {
					want.Text = inFile[""].Text
				}
				if got := inFile[path]; got == nil || got.display != want.display || got.Changed != want.Changed || got.Editable {
					t.Fatalf("%s%s is %+v in %s, and %+v in the world", id, path, got, format, want)
				}
			}
		}
		files.refuses(http.StatusForbidden, "read-only", "edit")
	}
}

func TestSavesOfDifferentSchemasCompareByName(t *testing.T) {
	type Old struct {
		Name  string
		HP    int8
		Ghost []struct{}
	}
	s := biota.NewSchema()
	biota.Register[Vec](s, "Ant")
	biota.Register[Old](s, "Beast")
	old, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	biota.Create(old, Vec{})
	biota.Create(old, Old{"moth", 3, make([]struct{}, 1<<30)})
	z := newZoo(t)
	z.add(Beast{Name: "wasp"})

	files := opened(t, saved(t, old, "slot.biota"), saved(t, z.w, "slot.biota"))
	fields := files.fieldsOf("Beast#0.1")
	equal(t, "a field of both", fields[".Name"].Was.Text, `"moth"`)
	equal(t, "a field that has gone", fields[".HP"].Was.Text+" "+fields[".HP"].Text, "3 absent")
	equal(t, "a list of nothing", fields[".Ghost"].Was.Text, "1073741824 empty items")
	list := ask[changeList](files, "changes")
	equal(t, "what an object is compared with", ask[objectReply](files, "object", "id", "Beast#0.1").Before, list.Before)
	equal(t, "the counts", [3]int{list.Counts["destroyed"], list.Counts["modified"], list.Counts["created"]}, [3]int{1, 1, 1})
	if list.Label == list.Before {
		t.Errorf("both files are called %s", list.Label)
	}
}

// recorded returns a replay of 20 ticks, each of which makes a Beast.
func recorded(t *testing.T) string {
	t.Helper()
	game := sim.Game[bool]{Name: "zoo", Schema: zooSchema(), Step: func(w *biota.World, _ []sim.Input[bool]) { biota.Create(w, Beast{}) }}
	path := filepath.Join(t.TempDir(), "zoo.replay")
	r, err := replay.Create(path, game, newZoo(t).w, 0, replay.KeyframeEvery(5))
	for i := 0; i < 20 && err == nil; i++ {
		err = r.Advance(nil)
	}
	if err != nil || r.Close() != nil {
		t.Fatal("recording failed:", err)
	}
	return path
}

func TestReplayShowsItsKeyframes(t *testing.T) {
	path := recorded(t)
	files := opened(t, path)
	for at, tick := range map[string]int{"0": 0, "3": 15, "1": 5} {
		s := ask[status](files, "status", "at", at)
		equal(t, "the tick and the count at keyframe "+at, [2]int{int(s.Tick), s.Types[0].Count}, [2]int{tick, tick})
	}
	equal(t, "what was created between two", ask[changeList](files, "changes", "at", "2").Counts["created"], 5)
	files.refuses(http.StatusGone, "no state 99", "status", "at", "99")

	w := newZoo(t).w
	if _, err := save.Read(strings.NewReader(files.must("save", "at", "2")), w); err != nil || w.Len() != 10 {
		t.Errorf("a downloaded keyframe holds %d objects: %v", w.Len(), err)
	}

	data, _ := os.ReadFile(path)
	if err := os.WriteFile(path+".cut", data[:len(data)-3], 0o644); err != nil {
		t.Fatal(err)
	}
	if notice := ask[status](opened(t, path+".cut"), "status").Notice; !strings.Contains(notice, "cut short") {
		t.Errorf("the notice of a cut replay is %q", notice)
	}
}

func TestBadFileIsNamedWithItsFault(t *testing.T) {
	good, recording := saved(t, newZoo(t).w, "good.biota"), recorded(t)
	whole, _ := os.ReadFile(good)
	tape, _ := os.ReadFile(recording)
	flip := func(data []byte) string { return string(data[:60]) + string([]byte{^data[60]}) + string(data[61:]) }
	for want, content := range map[error]string{
		save.ErrEmpty: "", save.ErrForeign: "GIF89a", save.ErrCut: string(whole[:len(whole)-1]), save.ErrDamaged: flip(whole),
		save.ErrInvalid: `{"tick": }`, replay.ErrDamaged: flip(tape), replay.ErrCut: string(tape[:20]), fs.ErrNotExist: "",
	} {
		path := filepath.Join(t.TempDir(), "bad")
		if !errors.Is(want, fs.ErrNotExist) {
			if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := Open([]string{path}); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %v and the path", err, want)
		}
	}
	for want, paths := range map[string][]string{"given 0 files": nil, "given 3 files": {good, good, good}, "only saves go side by side": {good, recording}} {
		if _, err := Open(paths); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDownloadLoadsAsTheSameWorld(t *testing.T) {
	z := newZoo(t)
	z.churn()
	reply := z.call("save")
	equal(t, "the name", reply.Header().Get("Content-Disposition"), `attachment; filename="tick-1.biota"`)
	w := newZoo(t).w
	if _, err := save.Read(reply.Body, w); err != nil || w.Checksum() != z.w.Checksum() {
		t.Errorf("it differs in %v: %v", biota.Diff(w, z.w), err)
	}
	z.refuses(http.StatusConflict, "only the present", "save", "at", "0")
}

func TestTypeThatOnlyOneOfTwoSavesHasOpensFromBoth(t *testing.T) {
	s := biota.NewSchema()
	biota.Register[Vec](s, "Ant")
	ants, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	biota.Create(ants, Vec{X: 3})
	biota.Create(ants, Vec{}).Destroy(ants)
	ants.Sweep()
	files := opened(t, saved(t, ants, "ants.biota"), saved(t, newZoo(t).w, "zoo.biota"))
	for at, here := range map[string]bool{"0": true, "1": false} {
		equal(t, "its field", files.fieldsOf("Ant#0.1", "at", at)[".X"].Text, "3")
		equal(t, "it is dead", ask[objectReply](files, "object", "id", "Ant#0.1", "at", at).Dead, !here)
		equal(t, "the world owns it", ask[relationsReply](files, "relations", "id", "Ant#0.1", "at", at).Why == "world", here)
		equal(t, "it is in the table", ask[tablePage](files, "table", "type", "Ant", "q", "X>1", "at", at).Total == 1, here)
		equal(t, "free slots that differ", ask[changeList](files, "changes", "at", at).Counts["reused"], 0)
		files.refuses(http.StatusNotFound, `no type named "Bird"`, "object", "id", "Bird#0.1", "at", at)
	}
}

func TestAReplayThatIsCutInsideItsMagicIsStillAReplay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cut")
	if err := os.WriteFile(path, []byte(tape.Magic[:5]), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Open([]string{path}); !errors.Is(err, replay.ErrCut) {
		t.Errorf("got %v, want a cut replay", err)
	}
}
