package save_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

type Knight struct {
	Name   string
	Health int32 `biota:"was=HP"`
	Mana   int32
	Squire biota.Own[Knight]
}

func newGame() *biota.World {
	schema := biota.NewSchema()
	biota.Register[Knight](schema, "Knight", biota.Default(Knight{Health: 100, Mana: 20}), biota.Dropped("Luck"))
	w, err := biota.NewWorld(schema)
	check(err)
	return w
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// slot returns a path to save at, and a function that clears it away.
func slot() (string, func()) {
	dir, err := os.MkdirTemp("", "saves")
	check(err)
	return filepath.Join(dir, "slot1.biota"), func() { os.RemoveAll(dir) }
}

func ExampleWriteFile() {
	path, clean := slot()
	defer clean()
	w := newGame()
	hero := biota.Create(w, Knight{Name: "Ada", Health: 80})

	check(save.WriteFile(path, w, save.Compress()))
	hero.Write(w).Health = 0

	_, err := save.ReadFile(path, w)
	check(err)
	fmt.Println(hero.Read(w).Health) // the same handle works
	// Output: 80
}

func ExampleBackup() {
	path, clean := slot()
	defer clean()
	w := newGame()
	for range 2 {
		w.EndTick()
		check(save.WriteFile(path, w, save.Backup(path+".bak")))
	}
	check(os.Truncate(path, 50))

	_, err := save.ReadFile(path, w)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		fmt.Println("a new game")
	case errors.Is(err, save.ErrDamaged), errors.Is(err, save.ErrCut), errors.Is(err, save.ErrEmpty):
		_, err = save.ReadFile(path+".bak", w)
	}
	fmt.Println(w.Tick(), err)
	// Output: 1 <nil>
}

func ExampleReadFileMeta() {
	path, clean := slot()
	defer clean()
	w := newGame()

	check(save.WriteFile(path, w, save.WithMeta(save.Meta{Title: "The Marsh", PlayTime: 95 * time.Minute})))

	meta, err := save.ReadFileMeta(path)
	check(err)
	fmt.Println(meta.Title, meta.PlayTime)
	// Output: The Marsh 1h35m0s
}

func ExampleWriteFile_autosave() {
	path, clean := slot()
	defer clean()
	w := newGame()

	done := make(chan error, 1) // holds a result whenever no save is under way
	done <- nil
	for range 600 {
		w.EndTick()
		if w.Tick()%600 != 0 {
			continue
		}
		select {
		case err := <-done:
			check(err)
			frozen := w.Clone()
			go func() { done <- save.WriteFile(path, frozen, save.Compress()) }()
		default: // the last one is still being written
		}
	}
	check(<-done) // before the game exits

	_, err := save.ReadFile(path, w)
	fmt.Println(w.Tick(), err)
	// Output: 600 <nil>
}

func ExampleWrite() {
	w := newGame()
	biota.Create(w, Knight{Name: "Ada"})
	var packet bytes.Buffer
	check(save.Write(&packet, w))

	peer := newGame()
	_, err := save.Read(&packet, peer, save.MaxBytes(16<<20))
	fmt.Println(peer.Checksum() == w.Checksum(), err)
	// Output: true <nil>
}

func ExampleReport() {
	type oldKnight struct {
		Name   string
		HP     int16
		Luck   int8
		Squire biota.Own[oldKnight]
	}
	schema := biota.NewSchema()
	biota.Register[oldKnight](schema, "Knight")
	old, err := biota.NewWorld(schema)
	check(err)
	biota.Create(old, oldKnight{Name: "Ada", HP: 80})
	var file bytes.Buffer
	check(save.Write(&file, old))

	report, err := save.Read(&file, newGame())
	check(err)
	fmt.Println(report)
	// Output:
	// defaulted Knight.Mana
	// renamed Knight.HP to Health
	// converted Knight.Health from int16 to int32
	// dropped Knight.Luck
}

func ExampleReport_migrated() {
	type Sword struct{ Least, Most int32 }
	type swordV1 struct{ Damage int32 }

	schema := biota.NewSchema()
	biota.Register[Sword](schema, "Sword", biota.Version(2),
		biota.Migrate(1, func(old swordV1) Sword { return Sword{old.Damage / 2, old.Damage} }))

	w, err := biota.NewWorld(schema)
	check(err)
	report, err := save.Read(strings.NewReader(`{"versions": {"Sword": 1}, "objects": [{"type": "Sword", "value": {"Damage": 8}}]}`), w)
	check(err)
	for _, sword := range biota.All[Sword](w).Read() {
		fmt.Println(*sword, report)
	}
	// Output: {4 8} migrated Sword from version 1 to 2
}

func ExampleRead_handWritten() {
	const level = `{
	  "objects": [
	    {"type": "Knight", "value": {"Name": "Ada", "Squire": "page"}},
	    {"type": "Knight", "label": "page", "value": {"Name": "Bo", "Health": 30}}, // Ada owns him
	  ]
	}`
	w := newGame()
	_, err := save.Read(strings.NewReader(level), w)
	check(err)
	for _, k := range biota.All[Knight](w).Read() {
		fmt.Println(k.Name, k.Health, k.Squire)
	}
	// Output:
	// Ada 100 Knight#1.1
	// Bo 30 nil
}
