// Package pets leaves registering its types to the program.
package pets

import "github.com/biota/biota"

type (
	Cat  struct{}
	Dog  struct{}
	Fish struct{}
)

func AddCat(w *biota.World)  { biota.Create(w, Cat{}) }
func AddDog(w *biota.World)  { biota.Create(w, Dog{}) }
func AddFish(w *biota.World) { biota.Create(w, Fish{}) }
