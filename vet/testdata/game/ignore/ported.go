//biota:ignore readonly: this file is ported code, and the world tracks in bulk

package ignore

import (
	"github.com/biota/biota"

	"game/model"
)

func ported(c biota.Ref[model.Critter], w *biota.World) { c.Read(w).HP++ }
