package machine

import (
	"crypto/rand"
	"hash/maphash"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"

	"game/model"
)

type calendar struct{ today time.Time }

func gameTime(n int64) time.Time { return time.UnixMilli(n) }

func isNight(t time.Time) bool { return t.Hour() < 6 }

func zones(w *biota.World, _ []sim.Input[int]) {
	n := int64(w.Tick())
	time.Unix(n, 0).Hour() // want `time.Unix\(n, 0\).Hour depends on the zone of a time from time.Unix, which is this machine's: call UTC`
	later := gameTime(n).Add(time.Hour)
	later.Weekday()        // want `from time.UnixMilli`
	later.AddDate(0, 0, 1) // want `later.AddDate depends`
	isNight(later)         // want `isNight depends`
	c := calendar{today: later.UTC().Local()}
	c.today.Format(time.Kitchen)               // want `from time.Time.Local`
	time.Date(1, 1, 1, 0, 0, 0, 0, time.Local) // want `time.Local depends on this machine's time zones`
	time.LoadLocation("Europe/Oslo")           // want `time.LoadLocation depends`
}

func process(w *biota.World, _ []sim.Input[int]) {
	io.ReadFull(rand.Reader, nil) // want `rand.Reader draws random numbers`
	new(maphash.Hash).Sum64()     // want `gives another hash in each process`
	os.Getenv("EASY")             // want `os.Getenv describes this machine`
	runtime.NumCPU()              // want `runtime.NumCPU describes this machine`
	for _, c := range biota.All[model.Critter](w).Write() {
		c.HP = cap(c.Items) // want `cap\(c.Items\) is not state`
	}
}
