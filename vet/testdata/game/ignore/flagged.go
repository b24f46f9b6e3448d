package ignore

import (
	"github.com/biota/biota"

	"game/model"
)

func noReason(c biota.Ref[model.Critter], w *biota.World) {
	//biota:ignore // want `gives no reason, so it silences nothing`
	c.Read(w).HP++ // want `from Read`
	c.Read(w).HP++ //biota:ignore readonly // want `gives no reason` `from Read`
}

func onlyItsLineAndCheck(c biota.Ref[model.Critter], w *biota.World) {
	c.Read(w).HP++ //biota:ignore the world tracks in bulk
	c.Read(w).HP++ // want `from Read`
	//biota:ignore owner: this is another check
	c.Read(w).HP++ // want `from Read`
}

//biota:ignore everything here is fine // want `must name one check`
func tooWide(c biota.Ref[model.Critter], w *biota.World) {
	c.Read(w).HP++ // want `from Read`
}
