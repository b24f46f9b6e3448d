package recipes

import "github.com/biota/biota"

type status uint8

const (
	burning status = iota
	frozen
	statuses
)

type monster struct {
	Health int32
	Left   [statuses]int32 // ticks of each status; 0 if it does not have that one
}

var byStatus = biota.IndexOf(func(m *monster, add func(status)) {
	for s := range statuses {
		if m.Left[s] > 0 {
			add(s)
		}
	}
})

// burn visits only the monsters that burn.
func burn(w *biota.World) {
	for ref := range byStatus.In(w).All(burning) {
		m := ref.Write(w)
		m.Health--
		m.Left[burning]--
	}
}
