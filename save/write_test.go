package save_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func TestWhatCouldNotBeReadIsNotWrittenAndTheOldFileStays(t *testing.T) {
	type stranger struct{ Wind }
	for words, spoil := range map[string]func(w *biota.World){
		"call Sweep first": func(w *biota.World) { biota.Create(w, Marker{}).Destroy(w) },
		"pointer cycle": func(w *biota.World) {
			l := biota.Create(w, Odds{List: &Link{}}).Write(w).List
			l.Next = l
		},
		"nests more than": func(w *biota.World) { biota.Create(w, Odds{}).Write(w).List = chain(10_001) },
		"not registered":  func(w *biota.World) { biota.Create(w, Odds{}).Write(w).Any = stranger{} },
		"rolled back": func(w *biota.World) {
			var future biota.Ref[Critter]
			w.Predict(func() { future = biota.Create(w, Critter{}) })
			biota.Singleton[Rules](w).Write(w).Boss = future
		},
	} {
		for _, name := range []string{"slot.biota", "slot.json"} {
			w, dir := zoo(t), t.TempDir()
			path := filepath.Join(dir, name)
			if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
				t.Fatal(err)
			}
			spoil(w)
			wantError(t, save.WriteFile(path, w), nil, path, words)
			old, _ := os.ReadFile(path)
			if left, _ := os.ReadDir(dir); string(old) != "old" || len(left) != 1 {
				t.Errorf("%s: the file holds %q, among %v", words, old, left)
			}
		}
	}
}

func chain(n int) (l *Link) {
	for range n {
		l = &Link{Next: l}
	}
	return l
}

func TestDeepestValueThatIsWrittenIsRead(t *testing.T) {
	w := newWorld(t, zooSchema())
	biota.Create(w, Odds{List: chain(10_000)})
	changed := zooSchema()
	biota.Register[Cell](changed, "Cell")
	eachFormat(t, func(t *testing.T, format save.Option) {
		file := write(t, w, format)
		loaded, _ := load(t, zooSchema(), file)
		wantSame(t, loaded, w)
		if loaded, _ = load(t, changed, file); !reflect.DeepEqual(only[Odds](t, loaded).List, chain(10_000)) {
			t.Error("the list changed with the schema")
		}
	})
}

func TestErrorOfTheDestinationIsReturned(t *testing.T) {
	eachFormat(t, func(t *testing.T, format save.Option) {
		r, dst := io.Pipe()
		r.CloseWithError(os.ErrClosed)
		wantError(t, save.Write(dst, zoo(t), format), os.ErrClosed)
	})
}

func TestWriteFileChoosesJSONByNameAndKeepsABackup(t *testing.T) {
	w, dir := zoo(t), t.TempDir()
	path, backup := filepath.Join(dir, "slot.JSON"), filepath.Join(dir, "slot.bak")
	first := write(t, w, save.JSON())
	for range 2 {
		if err := save.WriteFile(path, w, save.Backup(backup)); err != nil {
			t.Fatal(err)
		}
		w.EndTick()
	}
	if kept, _ := os.ReadFile(backup); !bytes.Equal(kept, first) || kept[0] != '{' {
		t.Errorf("the backup holds %.40q", kept)
	}
	if _, err := save.ReadFile(path, w); err != nil || w.Tick() != 3 {
		t.Errorf("tick %d, %v", w.Tick(), err)
	}
}

func TestMetaIsReadWithoutTheWorld(t *testing.T) {
	file := write(t, zoo(t), save.WithMeta(fixtureMeta))
	if meta, err := save.ReadMeta(bytes.NewReader(file[:120])); err != nil || !reflect.DeepEqual(meta, fixtureMeta) {
		t.Errorf("the first 120 bytes gave %+v, %v", meta, err)
	}
	odd := save.Meta{Extra: map[string]string{"\xff": "\xfe", "": ""}}
	eachFormat(t, func(t *testing.T, format save.Option) {
		if meta, err := save.ReadMeta(bytes.NewReader(write(t, zoo(t), format, save.WithMeta(odd)))); err != nil || !reflect.DeepEqual(meta, odd) {
			t.Errorf("got %+v, %v", meta, err)
		}
	})
	wantError(t, save.Write(io.Discard, zoo(t), save.WithMeta(save.Meta{Extra: map[string]string{"title": "x"}})), nil, `"title"`)
}

const childPath = "BIOTA_TEST_CHILD_PATH"

// saveForever prints the tick of each save that WriteFile has finished.
func saveForever(t *testing.T, path string) {
	w := zoo(t)
	biota.Create(w, Critter{Name: strings.Repeat("ballast ", 60_000)})
	for {
		w.EndTick()
		if err := save.WriteFile(path, w, save.Backup(path+".bak")); err != nil {
			t.Fatal(err)
		}
		fmt.Println(w.Tick())
	}
}

func TestProcessKilledWhileSavingLeavesAWholeSave(t *testing.T) {
	if path := os.Getenv(childPath); path != "" {
		saveForever(t, path)
	}
	if runtime.GOOS == "js" {
		t.Skip("there are no processes")
	}
	dir, w := t.TempDir(), zoo(t)
	path := filepath.Join(dir, "slot.biota")
	// It goes on until kills have left temporary files, which shows that they hit.
	for round, files := 0, 0; round < 15 || files < 2+3; round++ {
		if round == 300 {
			t.Fatal("the kills never land inside WriteFile")
		}
		done := killWhileSaving(t, path, round%5)
		if _, err := save.ReadFile(path+".bak", w); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		if _, err := save.ReadFile(path, w); err != nil || w.Tick() < done {
			t.Fatalf("round %d: tick %d after %d was saved: %v", round, w.Tick(), done, err)
		}
		left, _ := os.ReadDir(dir)
		files = len(left)
	}
}

// killWhileSaving starts a process that saves in a loop. Once that has a save and a
// backup, it kills it after seeing the folder change that many times, which spreads
// the kills over the steps of WriteFile. It returns the last tick reported as saved.
func killWhileSaving(t *testing.T, path string, changes int) (done uint64) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	child.Env = append(os.Environ(), childPath+"="+path)
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	running, ended := context.WithCancel(t.Context())
	var killer sync.WaitGroup
	for lines, n := bufio.NewScanner(out), 0; lines.Scan(); n++ {
		if _, err := fmt.Sscan(lines.Text(), &done); err != nil {
			t.Errorf("the child printed %q", lines.Text())
		}
		if n == 1 {
			killer.Go(func() {
				awaitChanges(running, filepath.Dir(path), changes)
				_ = child.Process.Kill() // Wait tells if it failed
			})
		}
	}
	ended()
	killer.Wait()
	if child.Wait() == nil {
		t.Fatal("the child ended by itself")
	}
	return done
}

// awaitChanges returns once it has seen the names in dir change n times, or ctx ends.
func awaitChanges(ctx context.Context, dir string, n int) {
	sameName := func(a, b os.DirEntry) bool { return a.Name() == b.Name() }
	for before, _ := os.ReadDir(dir); n > 0 && ctx.Err() == nil; {
		if now, _ := os.ReadDir(dir); !slices.EqualFunc(before, now, sameName) {
			before, n = now, n-1
		}
	}
}

func TestCompressedBytesDoNotDependOnTheNumberOfCores(t *testing.T) {
	w := crowd(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := write(t, w, save.Compress())
	runtime.GOMAXPROCS(4)
	for range 3 {
		if !bytes.Equal(write(t, w, save.Compress()), alone) {
			t.Fatal("four cores wrote other bytes than one")
		}
	}
}
