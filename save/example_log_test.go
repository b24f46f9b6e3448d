package save_test

import (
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
