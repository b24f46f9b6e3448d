package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func TestTheTutorialShowsTheWholeProgram(t *testing.T) {
	page, err := os.ReadFile("../../tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("main.go")
	if err != nil {
		t.Fatal(err)
	}
	var blocks []string
	for _, m := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllSubmatch(page, -1) {
		blocks = append(blocks, string(m[1]))
	}
	if _, program, _ := strings.Cut(string(source), "\n"); strings.Join(blocks, "\n") != program {
		t.Fatal("the page's Go blocks do not add up to main.go")
	}
}

func TestTheGamePlaysAsTheTutorialSays(t *testing.T) {
	w, err := game.NewWorld(1, biota.Seed(1), biota.Checked())
	if err != nil {
		t.Fatal(err)
	}
	for range 5 {
		game.Advance(w, []sim.Input[Move]{{Value: Move{DX: 1}, Present: true}})
	}
	for !doomed(w) && w.Tick() < 100 {
		game.Advance(w, []sim.Input[Move]{{Present: true}})
	}
	var scores []int
	for range 2 {
		game.Advance(w, []sim.Input[Move]{{Present: true}})
		for caught := range biota.Events[Caught](w) {
			scores = append(scores, caught.Score)
		}
	}
	if len(scores) != 1 || scores[0] != 1 || biota.All[Gem](w).Len() != 1 {
		t.Fatalf("caught with scores %v, and %d gems", scores, biota.All[Gem](w).Len())
	}
}
