//go:build js

package main

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/save"
	"github.com/biota/biota/transport/ws"
)

// countTurns runs work, and onTurn whenever the page gets a turn meanwhile.
func countTurns(work, onTurn func()) (turns int, detail string) {
	began := time.Now()
	last, longest := began, time.Duration(0)
	tick := js.FuncOf(func(js.Value, []js.Value) any {
		turns, longest, last = turns+1, max(longest, time.Since(last)), time.Now()
		onTurn()
		return nil
	})
	timer := js.Global().Call("setInterval", tick, 1)
	work()
	js.Global().Call("clearInterval", timer)
	return turns, fmt.Sprintf("%d turns in %v, at most %v apart", turns, time.Since(began), max(longest, time.Since(last)))
}

func longWork() string {
	var details strings.Builder
	yields := func(name string, work, onTurn func()) {
		turns, detail := countTurns(work, onTurn)
		expect(turns > 0, "%s: %s", name, detail)
		fmt.Fprintf(&details, "\n%s: %s", name, detail)
	}
	yields("NewKey", func() { rollback.NewKey("plum") }, func() {})
	turns, detail := countTurns(func() { rollback.NewKey("plum") }, func() {})
	expect(turns == 0, "NewKey again: %s", detail)

	sockets, beforeSocket := js.Global().Get("sockets").Int(), 0
	yields("Dial with a key", func() {
		conn := must(ws.Dial(ws.Config{URL: js.Global().Get("origin").String(), Room: "other", Name: "page", Key: "plum"}))
		for errors.Is(conn.Err(), ws.ErrConnecting) { // the page's own server refuses it
			time.Sleep(time.Millisecond)
		}
		conn.Close()
	}, func() {
		if js.Global().Get("sockets").Int() == sockets {
			beforeSocket++
		}
	})
	expect(beforeSocket > 0, "Dial gave no turn while it derived the room's name")

	w := worldOf[[8]float32]()
	var newest biota.Ref[holder[[8]float32]]
	for range 50_000 {
		newest = biota.Create(w, holder[[8]float32]{[8]float32{w.Rand().Float32(), w.Rand().Float32(), 3}})
	}
	for _, format := range []struct {
		name   string
		option save.Option
	}{{"a compressed save", save.Compress()}, {"a JSON save", save.JSON()}} {
		var file bytes.Buffer
		want := w.Checksum()
		yields(format.name, func() { must(0, save.Write(&file, w, format.option)) }, func() { newest.Write(w).First[7]++ })
		loaded := worldOf[[8]float32]()
		must(save.Read(&file, loaded))
		expect(loaded.Checksum() == want, "%s holds what a callback changed meanwhile", format.name)
	}

	// Inside a callback no turn can be given, and waiting for one would never end.
	done := make(chan struct{})
	js.Global().Call("setTimeout", js.FuncOf(func(js.Value, []js.Value) any {
		rollback.NewKey("tuba")
		close(done)
		return nil
	}))
	<-done
	return details.String()
}
