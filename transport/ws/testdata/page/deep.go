//go:build js

package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// link nests through each kind of container, inside structs and arrays that add frames.
type link struct {
	N    int8
	Peer biota.ID
	In   [1]struct {
		Next *link
		List []link
		Map  map[int8]link
		Any  any
	}
}

// changedLink makes a load convert each level.
type changedLink struct {
	N    int16
	Peer biota.ID
	In   [1]struct {
		Next *changedLink
		List []changedLink
		Map  map[int8]changedLink
		Any  any
	}
}

type holder[T any] struct{ First T }

func worldOf[T any]() *biota.World {
	s := biota.NewSchema()
	biota.Register[holder[T]](s, "Holder")
	biota.RegisterValue[T](s, "Link")
	return must(biota.NewWorld(s))
}

func chain(depth, kind int, last int8) *biota.World {
	l := link{N: last}
	for range depth {
		var outer link
		switch inner, in := l, &outer.In[0]; kind {
		case 0:
			in.Next = &inner
		case 1:
			in.List = []link{inner}
		case 2:
			in.Map = map[int8]link{0: inner}
		default:
			in.Any = inner
		}
		l = outer
	}
	w := worldOf[link]()
	biota.Create(w, holder[link]{l})
	return w
}

func panicOf(f func()) (cause string) {
	defer func() { cause = fmt.Sprint(recover()) }()
	f()
	return ""
}

func deepValues() string {
	const limit = 10_000
	for kind := range 4 {
		w := chain(limit, kind, 1)
		expect(w.Clone().Checksum() == w.Checksum(), "kind %d: a clone differs", kind)
		var file bytes.Buffer
		must(0, save.Write(&file, w))
		loaded := worldOf[link]()
		must(save.Read(bytes.NewReader(file.Bytes()), loaded))
		expect(loaded.Checksum() == w.Checksum(), "kind %d: the loaded world differs", kind)
		must(save.Read(&file, worldOf[changedLink]()))

		// Printing JSON and finding a difference take time in the square of the depth, so
		// they get less: still more than the browser's stack holds.
		w = chain(1500, kind, 1)
		must(0, save.Write(&file, w, save.JSON()))
		must(save.Read(&file, loaded))
		expect(loaded.Checksum() == w.Checksum(), "kind %d: the world from JSON differs", kind)
		expect(len(biota.Diff(w, chain(1500, kind, 2))) == 1, "kind %d: the difference was not found", kind)

		cause := panicOf(func() { chain(limit+1, kind, 1) })
		expect(strings.Contains(cause, "more than 10000 deep"), "kind %d: copying past the limit gave %s", kind, cause)
	}
	const depth = 2 * limit
	_, err := save.Read(strings.NewReader(`{"objects": [{"type": "Holder", "value": {"First": `+
		strings.Repeat(`{"In": [{"List": [`, depth)+strings.Repeat(`]}]}`, depth)+`}}]}`), worldOf[link]())
	expect(strings.Contains(fmt.Sprint(err), "more than 10000 deep"), "loading past the limit gave %v", err)
	return ""
}
