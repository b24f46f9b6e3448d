// The program joins packages that cannot see each other, and repeats none of their findings.
package main

import (
	"time"

	"github.com/biota/biota"

	"game/logic"
	_ "game/mod" // want `this leads to mod/mod.go:8:34, where time.Now`
	"game/model"
	"game/pets"
)

type player struct{}

func (player) Think() int {
	return time.Now().Hour() // want `logic.step → logic.elsewhere → main.player.Think`
}

func main() {
	logic.Game.Schema = biota.NewSchema()
	biota.Register[model.Critter](logic.Game.Schema, "Critter")
	biota.Register[pets.Cat](logic.Game.Schema, "Cat")
	biota.RegisterValue[player](logic.Game.Schema, "Player")
	w, _ := logic.Game.NewWorld(1)
	pets.AddCat(w)
	pets.AddDog(w) // want `this leads to pets/pets.go:13:32, where Create\[Dog\] needs a type that the program never registers`
	logic.Draw(w)
}
