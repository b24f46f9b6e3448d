// Command player plays one of two seats in a rollback match over rtc, natively or in a page,
// and keeps posting its state to the test. Its arguments are the server's host and the seat.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/rtc"
	"github.com/biota/biota/transport/ws"
)

type report struct {
	Seat      int
	Path      string
	Confirmed uint64
	Mixes     map[uint64]uint64 // the state at every tenth confirmed tick
	Stats     rtc.Stats
	Trouble   string
}

// state depends on every input so far.
type state struct{ Tick, Mix uint64 }

func game() sim.Game[uint8] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[state](schema, "state")
	return sim.Game[uint8]{
		Name: "mix", Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[uint8]) {
			s := biota.Singleton[state](w).Write(w)
			for _, in := range inputs {
				s.Mix = s.Mix*31 + uint64(in.Value)
			}
			if s.Tick++; s.Tick%10 == 0 {
				biota.Emit(w, *s)
			}
		},
	}
}

func main() {
	const key = "plum tuba gravel orbit"
	host, seat := os.Args[1], must(strconv.Atoi(os.Args[2]))
	self, other := transport.Addr(os.Args[2]), transport.Addr(strconv.Itoa(1-seat))
	conn := must(rtc.Wrap(must(ws.Dial(ws.Config{URL: "ws://" + host + "/relay", Room: "match", Name: self, Key: key})), rtc.Config{}))
	session := must(rollback.New(game(), rollback.Match{
		Players: 2, Local: []int{seat}, Transport: conn, Peers: []transport.Addr{other}, Key: rollback.NewKey(key),
	}, rollback.ConnectTimeout(5*time.Minute)))

	reports := make(chan report)
	go post(host, reports)
	r := report{Seat: seat, Mixes: map[uint64]uint64{}}
	for range time.Tick(time.Second / 60) {
		if err := session.Update(time.Now(), func(int) uint8 { return rand.N[uint8](4) }); err != nil {
			r.Trouble = err.Error()
		}
		for _, notice := range session.Notices() {
			if notice.Kind != rollback.PlayerJoined {
				r.Trouble += fmt.Sprintln(notice)
			}
		}
		for s := range rollback.ConfirmedEvents[state](session) {
			r.Mixes = maps.Clone(r.Mixes) // post may be reading it
			r.Mixes[s.Tick] = s.Mix
		}
		r.Path, r.Confirmed, r.Stats = conn.Path(other).String(), session.Confirmed(), conn.Stats()
		select {
		case reports <- r:
		default:
		}
	}
}

func post(host string, reports <-chan report) {
	for r := range reports {
		if response, err := http.Post("http://"+host+"/report", "application/json", bytes.NewReader(must(json.Marshal(r)))); err == nil {
			response.Body.Close()
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
