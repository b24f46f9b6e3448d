package copies

import (
	"fmt"

	"github.com/biota/biota"
)

type Room struct {
	Cost  int
	Tiles biota.Grid[int]
}

type Level struct {
	Queue biota.List[int]
	Names biota.Map[string, int]
	Hall  Room
	Rooms []Room
	Vault map[int]Room
}

func (r Room) price() int { return r.Cost }
func (r *Room) tile() int { return r.Tiles.Get(0, 0) }

func newRoom() Room {
	g := biota.NewGrid[int](4, 4)
	g.Set(0, 0, 1)
	room := Room{Tiles: g}
	room.Tiles.Set(1, 1, 1)
	return room
}

func widened(r Room) Room {
	r.Tiles.Set(0, 0, 2)
	return r
}

func moved(a, b *Level) {
	a.Queue, b.Queue = b.Queue, a.Queue
	a.Names = b.Names
	b.Names = biota.Map[string, int]{}
	a.Hall = widened(a.Hall)
	last := a.Rooms[len(a.Rooms)-1]
	a.Rooms = a.Rooms[:len(a.Rooms)-1]
	b.Rooms = append(b.Rooms, last)
	for range 3 {
		room := newRoom()
		b.Rooms = append(b.Rooms, room)
		b.Hall.Cost += room.Cost
	}
	vault := a.Vault[1]
	vault.Tiles.Set(0, 0, 1)
	a.Vault[1] = vault
}

func removed(l *Level, i int) { l.Rooms = append(l.Rooms[:i], l.Rooms[i+1:]...) }

func inherited(w *biota.World, heir *Level, old biota.Ref[Level]) {
	heir.Queue = old.Read(w).Queue
	old.Destroy(w)
}

func (l *Level) OnDestroy(w *biota.World, _ biota.ID) {
	for _, heir := range biota.All[Level](w).Write() {
		heir.Queue = l.Queue
		break
	}
}

func copied(w *biota.World, a, b *Level) {
	a.Queue = biota.Copy(b.Queue)
	biota.Create(w, *a)
	biota.Create(w, Level{Queue: a.Queue, Hall: Room{Tiles: a.Hall.Tiles}})
	fmt.Println(a.Hall)
	_ = a.Hall
	tiles := &a.Hall.Tiles
	tiles.Set(0, 0, 1)
	for i := range a.Rooms {
		a.Rooms[i].Tiles.Set(0, 0, 1)
	}
}

func otherFields(l *Level) (sum int) {
	for _, room := range l.Rooms {
		sum += room.Cost + room.price()
	}
	hall := l.Hall
	return sum + hall.Cost + l.Hall.price()
}
