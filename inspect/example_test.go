//go:build !js

package inspect_test

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/sim"
)

func Example() {
	type Critter struct{ Age int32 }
	schema := biota.NewSchema()
	biota.Register[Critter](schema, "Critter")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Critter{})
	step := func(w *biota.World) {
		for _, c := range biota.All[Critter](w).Write() {
			c.Age++
		}
		w.EndTick()
	}

	in := inspect.New(w)
	defer in.Close()
	url, err := in.Listen(":7777")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(url)

	for range time.Tick(time.Second / 60) {
		in.Poll()
		step(w)
	}
}

func ExampleControls() {
	type Critter struct{ Age int32 }
	schema := biota.NewSchema()
	biota.Register[Critter](schema, "Critter")
	w, err := biota.NewWorld(schema)
	if err != nil {
		log.Fatal(err)
	}
	biota.Create(w, Critter{})
	step := func(w *biota.World) {
		for _, c := range biota.All[Critter](w).Write() {
			c.Age++
		}
		w.EndTick()
	}

	history, paused := sim.NewHistory(w, 600), false
	tick := func() error {
		history.Record()
		step(w)
		return nil
	}
	in := inspect.New(w, inspect.History(history), inspect.Controls(&paused, tick))
	defer in.Close()
	url, err := in.Listen(":7777")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(url)

	for range time.Tick(time.Second / 60) {
		if in.Poll(); !paused {
			_ = tick()
		}
	}
}

func ExampleInspector_Path() {
	w, err := biota.NewWorld(biota.NewSchema())
	if err != nil {
		log.Fatal(err)
	}
	in := inspect.New(w, inspect.Token("only-for-this-example"))

	mux := http.NewServeMux()
	mux.Handle("/debug/biota/", in)
	fmt.Println("http://localhost:8080/debug/biota" + in.Path())
	// Output: http://localhost:8080/debug/biota/only-for-this-example/
}

func ExampleOpen() {
	in, err := inspect.Open([]string{"ours.biota", "theirs.biota"})
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()
	url, err := in.Listen(":0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Open", url, "and press Enter when done.")
	_, _ = fmt.Scanln()
}
