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

func ExampleWriteFile() {
	type Knight struct{ Health int32 }
	schema := biota.NewSchema()
	biota.Register[Knight](schema, "Knight")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "slot1.biota")

	hero := biota.Create(w, Knight{Health: 80})
	if err := save.WriteFile(path, w, save.Compress()); err != nil {
		log.Fatal(err)
	}
	hero.Write(w).Health = 0

	if _, err := save.ReadFile(path, w); err != nil {
		log.Fatal(err)
	}
	fmt.Println(hero.Read(w).Health) // the same handle works
	// Output: 80
}

func ExampleBackup() {
	w, err := biota.NewWorld(biota.NewSchema())
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "slot1.biota")

	for range 2 {
		w.EndTick()
		if err := save.WriteFile(path, w, save.Backup(path+".bak")); err != nil {
			log.Fatal(err)
		}
	}
	// Something damages the second save.
	if err := os.Truncate(path, 50); err != nil {
		log.Fatal(err)
	}

	_, err = save.ReadFile(path, w)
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
	w, err := biota.NewWorld(biota.NewSchema())
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "slot1.biota")

	entry := save.Meta{Title: "The Marsh", PlayTime: 95 * time.Minute}
	if err := save.WriteFile(path, w, save.WithMeta(entry)); err != nil {
		log.Fatal(err)
	}

	meta, err := save.ReadFileMeta(path)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(meta.Title, meta.PlayTime)
	// Output: The Marsh 1h35m0s
}

func ExampleWriteFile_autosave() {
	w, err := biota.NewWorld(biota.NewSchema())
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "slot1.biota")

	done := make(chan error, 1) // holds a result whenever no save is under way
	done <- nil
	for range 600 {
		w.EndTick()
		if w.Tick()%600 != 0 {
			continue
		}
		select {
		case err := <-done:
			if err != nil {
				log.Print(err)
			}
			frozen := w.Clone()
			go func() { done <- save.WriteFile(path, frozen, save.Compress()) }()
		default: // the last one is still being written
		}
	}
	if err := <-done; err != nil { // before the game exits
		log.Fatal(err)
	}

	_, err = save.ReadFile(path, w)
	fmt.Println(w.Tick(), err)
	// Output: 600 <nil>
}

func ExampleWrite() {
	type Knight struct{ Health int32 }
	schema := biota.NewSchema()
	biota.Register[Knight](schema, "Knight")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Knight{Health: 80})
	var packet bytes.Buffer
	if err := save.Write(&packet, w); err != nil {
		log.Fatal(err)
	}

	peer, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	_, err = save.Read(&packet, peer, save.MaxBytes(16<<20))
	fmt.Println(peer.Checksum() == w.Checksum(), err)
	// Output: true <nil>
}

func ExampleReport() {
	// The first release of a game writes a save.
	type oldKnight struct {
		HP   int16
		Luck int8
	}
	oldSchema := biota.NewSchema()
	biota.Register[oldKnight](oldSchema, "Knight")
	old, err := biota.NewWorld(oldSchema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(old, oldKnight{HP: 80})
	var file bytes.Buffer
	if err := save.Write(&file, old); err != nil {
		log.Fatal(err)
	}

	// The second loads it.
	type Knight struct {
		Health int32 `biota:"was=HP"`
		Mana   int32
	}
	schema := biota.NewSchema()
	biota.Register[Knight](schema, "Knight", biota.Default(Knight{Mana: 20}), biota.Dropped("Luck"))
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	report, err := save.Read(&file, w)
	if err != nil {
		log.Fatal(err)
	}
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
	if err != nil {
		log.Fatal(err)
	}
	report, err := save.Read(strings.NewReader(`{"versions": {"Sword": 1}, "objects": [{"type": "Sword", "value": {"Damage": 8}}]}`), w)
	if err != nil {
		log.Fatal(err)
	}
	for _, sword := range biota.All[Sword](w).Read() {
		fmt.Println(*sword, report)
	}
	// Output: {4 8} migrated Sword from version 1 to 2
}

func ExampleRead_handWritten() {
	type Knight struct {
		Name   string
		Health int32
		Squire biota.Own[Knight]
	}
	schema := biota.NewSchema()
	biota.Register[Knight](schema, "Knight", biota.Default(Knight{Health: 100}))
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}

	const level = `{
	  "objects": [
	    {"type": "Knight", "value": {"Name": "Ada", "Squire": "page"}},
	    {"type": "Knight", "label": "page", "value": {"Name": "Bo", "Health": 30}}, // Ada owns him
	  ]
	}`
	_, err = save.Read(strings.NewReader(level), w)
	if err != nil {
		log.Fatal(err)
	}
	for _, k := range biota.All[Knight](w).Read() {
		fmt.Println(k.Name, k.Health, k.Squire)
	}
	// Output:
	// Ada 100 Knight#1.1
	// Bo 30 nil
}
