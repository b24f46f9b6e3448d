// Command tutorial is the game that the tutorial builds.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

const width, height = 12, 5

type Cell struct{ X, Y int }

type Hero struct {
	At    Cell
	Score int
}

type Gem struct{ At Cell }

type Ghost struct {
	At    Cell
	Prey  biota.Ref[Hero] // weak: reads nil once the hero is gone
	Guard biota.Own[Gem]  // strong: the gem lives as long as this field holds it
}

func schema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Hero](s, "Hero")
	biota.Register[Gem](s, "Gem")
	biota.Register[Ghost](s, "Ghost")
	return s
}

func newGem(w *biota.World) biota.Own[Gem] {
	return biota.CreateOwned(w, Gem{At: Cell{w.Rand().IntN(width), w.Rand().IntN(height)}})
}

func setup(w *biota.World, _ int) {
	hero := biota.Create(w, Hero{At: Cell{0, 2}})
	biota.Create(w, Ghost{At: Cell{width - 1, 2}, Prey: hero, Guard: newGem(w)})
}

// Move is what the player does in one tick.
type Move struct{ DX, DY int }

// Caught is an event: something for the screen to show, not a part of the state.
type Caught struct{ Score int }

func step(w *biota.World, inputs []sim.Input[Move]) {
	move := inputs[0].Value
	for _, hero := range biota.All[Hero](w).Write() {
		hero.At.X = min(max(hero.At.X+move.DX, 0), width-1)
		hero.At.Y = min(max(hero.At.Y+move.DY, 0), height-1)
	}
	for _, ghost := range biota.All[Ghost](w).Write() {
		hero := ghost.Prey.Read(w)
		if hero == nil {
			continue
		}
		if hero.At == ghost.Guard.Read(w).At {
			ghost.Prey.Write(w).Score++
			ghost.Guard = newGem(w) // nothing owns the old gem now, so it goes
		}
		if w.Tick()%2 == 1 {
			ghost.At.X += min(max(hero.At.X-ghost.At.X, -1), 1)
			ghost.At.Y += min(max(hero.At.Y-ghost.At.Y, -1), 1)
		}
		if ghost.At == hero.At {
			biota.Emit(w, Caught{hero.Score})
			ghost.Prey.Destroy(w)
		}
	}
}

var game = sim.Game[Move]{Name: "ghost", Version: 1, Schema: schema(), Setup: setup, Step: step}

// doomed reports whether standing still for two ticks would be the hero's end.
func doomed(w *biota.World) (caught bool) {
	w.Predict(func() {
		for range 2 {
			game.Advance(w, []sim.Input[Move]{{Present: true}})
		}
		caught = biota.All[Hero](w).Len() == 0
	})
	return caught
}

func draw(w *biota.World) {
	board := []byte(strings.Repeat(strings.Repeat(".", width)+"\n", height))
	put := func(c Cell, mark byte) { board[c.Y*(width+1)+c.X] = mark }
	for _, gem := range biota.All[Gem](w).Read() {
		put(gem.At, '*')
	}
	for _, ghost := range biota.All[Ghost](w).Read() {
		put(ghost.At, 'G')
	}
	status := "game over"
	for _, hero := range biota.All[Hero](w).Read() {
		put(hero.At, '@')
		status = fmt.Sprint("score ", hero.Score)
	}
	if biota.All[Hero](w).Len() > 0 && doomed(w) {
		status += ", run!"
	}
	fmt.Printf("%stick %d, %s\n", board, w.Tick(), status)
}

func main() {
	w, err := game.NewWorld(1, biota.Seed(1), biota.Checked())
	if err != nil {
		log.Fatal(err)
	}
	history := sim.NewHistory(w, 100)
	moves := map[rune]Move{'w': {0, -1}, 'a': {-1, 0}, 's': {0, 1}, 'd': {1, 0}, '.': {}}

	fmt.Println("w a s d move, . waits, u undoes, S saves, L loads; then Enter")
	draw(w)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); draw(w) {
		for _, key := range lines.Text() {
			var err error
			switch move, isMove := moves[key]; {
			case isMove:
				history.Record()
				game.Advance(w, []sim.Input[Move]{{Value: move, Present: true}})
				for caught := range biota.Events[Caught](w) {
					fmt.Println("caught, with a score of", caught.Score)
				}
			case key == 'u':
				history.Rewind(1)
			case key == 'S':
				err = save.WriteFile("ghost.biota", w)
			case key == 'L':
				_, err = save.ReadFile("ghost.biota", w)
			}
			if err != nil {
				fmt.Println(err)
			}
		}
	}
}
