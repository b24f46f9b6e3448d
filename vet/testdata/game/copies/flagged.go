package copies

import (
	"slices"

	"github.com/biota/biota"
)

func dig(g biota.Grid[int]) { g.Set(0, 0, 1) }

func (r Room) corner() int { return r.Tiles.Get(0, 0) }

func (r Room) viaCorner() int { return r.tile() }

func first[T any](v T, _ int) T { return v }

func (l *Level) queue() biota.List[int] {
	return l.Queue // want `returning l.Queue copies a biota.List\[int\]`
}

func assigned(w *biota.World, from, to biota.Ref[Level]) {
	a, b := from.Read(w), to.Write(w)
	b.Queue = a.Queue // want `assigning a.Queue copies a biota.List\[int\], and the two share memory while both stay in use: use a pointer to it, or biota.Copy`
	b.Hall = a.Hall   // want `assigning a.Hall copies the container Room.Tiles`
	*b = *a           // want `assigning \*a copies the container Level.Queue`
	names := b.Names  // want `copies a biota.Map\[string, int\]`
	names.Set("a", 1)
	b.Rooms = append(b.Rooms, Room{Tiles: a.Hall.Tiles}) // want `assigning a.Hall.Tiles copies`
	b.Rooms = append(b.Rooms, a.Rooms...)                // want `append\(b.Rooms, a.Rooms...\) copies the container Room.Tiles.*: use biota.Copy`
	b.Rooms = slices.Clone(a.Rooms)                      // want `slices.Clone\(a.Rooms\) copies`
}

var empty = biota.NewGrid[int](4, 4)

func shared(a, b *Room, rooms []Room) {
	a.Tiles = empty // want `assigning empty copies`
	g := biota.NewGrid[int](4, 4)
	a.Tiles = g // want `assigning g copies`
	b.Tiles = g
	h := biota.NewGrid[int](4, 4)
	for i := range rooms {
		rooms[i].Tiles = h // want `assigning h copies`
	}
}

func ranged(w *biota.World, l *Level, r biota.Ref[Level]) {
	for _, room := range l.Rooms { // want `the loop's variable room copies the container Room.Tiles.*loop over the indexes`
		room.Tiles.Set(0, 0, 1)
	}
	r.Destroy(w)
}

func passed(l *Level, r *Room, f func(Room)) {
	dig(l.Hall.Tiles) // want `passing l.Hall.Tiles to dig by value copies`
	l.Hall.corner()   // want `passing l.Hall to l.Hall.corner by value`
	r.viaCorner()     // want `passing r to r.viaCorner by value`
	first(l.Queue, 1) // want `passing l.Queue to first by value`
	f(l.Hall)         // want `passing l.Hall to f by value`
}
