//go:build !js

package bench

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/sim"
)

type inspectCritter struct {
	Name     string
	Pos, Vel struct{ X, Y float64 }
	Health   int32
	Target   biota.Ref[inspectCritter]
	Pet      biota.Own[inspectCritter]
}

// inspectWorld returns n objects, each aimed at the one before, with a tick of history.
func inspectWorld(b *testing.B, n int) (*biota.World, *inspect.Inspector) {
	s := biota.NewSchema()
	biota.Register[inspectCritter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		b.Fatal(err)
	}
	var last biota.Ref[inspectCritter]
	for i := range n {
		c := inspectCritter{Name: "moth", Health: int32(i % 100), Target: last}
		c.Pos.X, c.Vel.Y = float64(i%1000)/7, 1.5
		if i%10 == 9 {
			c.Pet = last.Own()
		}
		last = biota.Create(w, c)
	}
	history := sim.NewHistory(w, 1)
	history.Record()
	last.Write(w).Health++
	w.EndTick()
	in := inspect.New(w, inspect.History(history))
	b.Cleanup(func() { in.Close() })
	return w, in
}

// inspectAsk makes one request, and runs frames until it is answered.
func inspectAsk(b *testing.B, in *inspect.Inspector, api string, frame func()) {
	r := httptest.NewRequest(http.MethodGet, "http://localhost"+in.Path()+"api/"+api, nil)
	r.RemoteAddr = "127.0.0.1:1"
	reply, done := httptest.NewRecorder(), make(chan struct{}, 1)
	go func() {
		in.ServeHTTP(reply, r)
		done <- struct{}{}
	}()
	for len(done) == 0 {
		frame()
		runtime.Gosched()
	}
	if <-done; reply.Code != http.StatusOK {
		b.Fatalf("%s: %d %s", api, reply.Code, reply.Body)
	}
}

// BenchmarkInspectPage is the last page of a table, which is the farthest to find:
// of 1,000,000 objects, with 10,000 as the baseline.
func BenchmarkInspectPage(b *testing.B) {
	page := func(n int) func(*testing.B) {
		return func(b *testing.B) {
			_, in := inspectWorld(b, n)
			api := fmt.Sprint("table?type=Critter&offset=", n-50)
			for b.Loop() {
				inspectAsk(b, in, api, in.Poll)
			}
		}
	}
	b.Run("baseline", page(10_000))
	b.Run("biota", page(1_000_000))
}

// BenchmarkInspectIdle is a tick of a small game, whose inspector listens with no
// browser attached. The baseline has no inspector.
func BenchmarkInspectIdle(b *testing.B) {
	tick := func(w *biota.World) {
		for _, c := range biota.All[inspectCritter](w).Write() {
			c.Pos.Y += c.Vel.Y
		}
		w.EndTick()
	}
	b.Run("baseline", func(b *testing.B) {
		w, _ := inspectWorld(b, 100)
		for b.Loop() {
			tick(w)
		}
	})
	b.Run("biota", func(b *testing.B) {
		w, in := inspectWorld(b, 100)
		if _, err := in.Listen("127.0.0.1:0"); err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			in.Poll()
			tick(w)
		}
	})
}

// BenchmarkInspectStall reports as its time the 99th percentile of the frames' stalls
// while a request visits 1,000,000 objects. The baseline is the one stall of
// World.Owners, which visits them all at once.
func BenchmarkInspectStall(b *testing.B) {
	w, in := inspectWorld(b, 1_000_000)
	for _, c := range [][2]string{{"relations", "relations?id=Critter%238.1"}, {"search", "table?type=Critter&q=wasp"}, {"changes", "changes"}} {
		b.Run(c[0]+"/baseline", func(b *testing.B) {
			for ref := range biota.All[inspectCritter](w).Read() {
				for b.Loop() {
					w.Owners(ref.ID())
				}
				break
			}
		})
		b.Run(c[0]+"/biota", func(b *testing.B) {
			var stalls []time.Duration
			for b.Loop() {
				inspectAsk(b, in, c[1], func() {
					start := time.Now()
					in.Poll()
					if took := time.Since(start); took > 20*time.Microsecond {
						stalls = append(stalls, took)
					}
					time.Sleep(time.Millisecond) // the rest of a frame
				})
			}
			slices.Sort(stalls)
			b.ReportMetric(float64(stalls[len(stalls)*99/100]), "ns/op")
			b.ReportMetric(float64(stalls[len(stalls)-1]), "worst-ns")
			b.ReportMetric(float64(len(stalls))/float64(b.N), "frames")
		})
	}
}
