package main

import (
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func TestDiffNamesEachFieldThatDiffers(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	const want = `world(tick): 0 -> 1
Ship#1.1.Hull: 0 -> 3
Ship#1.1.Boats[1]: (absent) -> Ship#0.1
Ship#1.1.Cargo["rum"]: 1 -> (absent)
Ship#1.1.Cargo["salt"]: 2 -> 5
Ship#1.1.Cargo["tea"]: (absent) -> 6
Ship#2.1: {Name: "pirate", Hull: 0, Foe: Ship#0.1, Boats: nil, Cargo: nil} -> (absent)
`
	if got := saveRun(t, "diff a.biota b.biota", 1); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	saveRun(t, "diff a.biota b.biota --json", 1, `{"object":"Ship#1.1","path":".Hull","a":"0","b":"3"}`)
	saveRun(t, "diff a.biota a.biota --json", 0, "[]")
}

func TestDiffMatchesByNameAcrossSchemas(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	text := saveRun(t, "convert a.biota - --to json", 0)
	text = strings.Replace(text, `"schema": [`, `"schema": [{"name": "Anchor", "type": "bool"},`, 1)
	saveText(t, "c.json", strings.Replace(text, `["Hull", "uint8"]`, `["Hull", "int64"]`, 1))
	if got := saveRun(t, "diff a.biota c.json", 1); got != "Anchor(type): (absent) -> object, version 1\n" {
		t.Errorf("got\n%s", got)
	}
}

type diffOre struct{}

type diffTile struct {
	Ore   biota.Def[diffOre]
	Depth uint8
}

type diffMine struct {
	Tiles  biota.Grid[diffTile]
	Light  biota.Grid[uint8]
	Log    biota.List[int16]
	Claims biota.Map[struct{ X, Y int }, string]
}

func TestDiffNamesTheCellOrTheKey(t *testing.T) {
	t.Chdir(t.TempDir())
	ores := biota.NewCatalog[diffOre]("Ores")
	gold := ores.Add("gold", diffOre{})
	s := biota.NewSchema()
	biota.RegisterCatalog(s, ores)
	biota.RegisterSingleton[diffMine](s, "Mine")
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	write := func(path string, change func(m *diffMine)) {
		change(biota.Singleton[diffMine](w).Write(w))
		if err := save.WriteFile(path, w); err != nil {
			t.Fatal(err)
		}
	}
	write("a.biota", func(m *diffMine) {
		m.Tiles, m.Light = biota.NewGrid[diffTile](30, 20), biota.NewGrid[uint8](2, 3)
		m.Light.Set(1, 1, 5)
		m.Log.Push(1)
		m.Claims.Set(struct{ X, Y int }{1, 2}, "ours")
	})
	write("b.json", func(m *diffMine) {
		m.Tiles.Set(29, 7, diffTile{Ore: gold})
		m.Light = biota.NewGrid[uint8](3, 2)
		m.Light.Set(1, 1, 5)
		m.Light.Set(0, 1, 9)
		m.Log.Push(2)
		m.Claims.Set(struct{ X, Y int }{1, 2}, "theirs")
	})
	// Light has another width, so its cells pair by place and not by index.
	const want = `Mine#0.1.Tiles.Cells[29,7].Ore: "" -> "gold"
Mine#0.1.Light.Width: 2 -> 3
Mine#0.1.Light.Height: 3 -> 2
Mine#0.1.Light.Cells[2,0]: (absent) -> 0
Mine#0.1.Light.Cells[0,1]: 0 -> 9
Mine#0.1.Light.Cells[2,1]: (absent) -> 0
Mine#0.1.Light.Cells[0,2]: 0 -> (absent)
Mine#0.1.Light.Cells[1,2]: 0 -> (absent)
Mine#0.1.Log[1]: (absent) -> 2
Mine#0.1.Claims[{X: 1, Y: 2}]: "ours" -> "theirs"
`
	if got := saveRun(t, "diff a.biota b.json", 1); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	otherSchema := strings.Replace(saveContents(t, "b.json"), `"schema": [`, `"schema": [{"name": "Anchor", "type": "bool"},`, 1)
	saveText(t, "c.json", otherSchema)
	saveRun(t, "diff a.biota c.json", 1, "Anchor(type)", want)
}
