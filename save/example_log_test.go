package save_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// The game runs twice, and the second run goes on where the first stopped.
func ExampleOpenLog() {
	type Mine struct{ Gold int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Mine](schema, "Mine")

	dir, err := os.MkdirTemp("", "mine")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "world.log")

	for range 2 {
		w, err := biota.NewWorld(schema)
		if err != nil {
			log.Fatal(err)
		}
		saved, _, err := save.OpenLog(path, w, save.Backup(path+".bak"))
		if err != nil {
			log.Fatal(err)
		}
		for range 60 {
			biota.Singleton[Mine](w).Write(w).Gold += 2
			w.EndTick()
			if err := saved.Commit(); err != nil {
				log.Print(err) // such as a full disk: tell the player, and play on
			}
		}
		if err := saved.Close(); err != nil {
			log.Fatal(err)
		}
		fmt.Println("tick", w.Tick(), "gold", biota.Singleton[Mine](w).Read(w).Gold)
	}
	// Output:
	// tick 60 gold 120
	// tick 120 gold 240
}

// A deposit is confirmed to the player only once no crash can lose it.
func ExampleLog_Sync() {
	type Bank struct{ Gold int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Bank](schema, "Bank")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "bank")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "world.log")
	saved, _, err := save.OpenLog(path, w)
	if err != nil {
		log.Fatal(err)
	}
	defer saved.Close()

	bank := biota.Singleton[Bank](w)
	bank.Write(w).Gold = 100
	if err := errors.Join(saved.Commit(), saved.Sync()); err != nil {
		log.Fatal(err)
	}
	bank.Write(w).Gold = 0 // this is never committed

	// The file can be read while the log is open. It holds what a restart would find.
	restarted := w.Clone()
	if _, err := save.ReadFile(path, restarted); err != nil {
		log.Fatal(err)
	}
	fmt.Println("gold", bank.Read(restarted).Gold)
	// Output: gold 100
}

// A menu of worlds lists a log as it does a save.
func ExampleLog_SetMeta() {
	type Bank struct{ Gold int }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Bank](schema, "Bank")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "bank")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "world.log")
	saved, _, err := save.OpenLog(path, w)
	if err != nil {
		log.Fatal(err)
	}

	saved.SetMeta(save.Meta{Title: "Spring, year 2"})
	if err := saved.Close(); err != nil {
		log.Fatal(err)
	}
	meta, err := save.ReadFileMeta(path)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(meta.Title)
	// Output: Spring, year 2
}
