package fix

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func step(w *biota.World, in []sim.Input[float32]) {
	_ = in[0].Value*0.1 + 1 // want `may be fused`
}
