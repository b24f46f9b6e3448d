package biota

import "github.com/biota/biota/internal/plan"

// Stats says what a world holds. Sizes are estimates, and differ by machine.
type Stats struct {
	Objects      int   // as [World.Len]
	Bytes        int64 // of all types
	Types        []TypeStats
	Snapshots    int
	HistoryBytes int64 // what the snapshots hold
}

// TypeStats says what a world holds of one type.
type TypeStats struct {
	Name    string
	Objects int
	Bytes   int64 // its slots, free ones too, and what its objects point at
}

// Stats measures the world, its types in the order of their names. It visits
// every object that holds a string, slice, map, pointer, interface or container. A block
// that containers share counts once, and for the objects before the snapshots.
func (w *World) Stats() Stats {
	w.core.RefuseInParallel("Stats")
	s := Stats{Objects: w.Len()}
	meter := &plan.Meter{Schema: w.core.Schema()}
	for t := range w.core.Tables {
		size := t.Bytes() + t.PointedBytes(meter)
		s.Types = append(s.Types, TypeStats{t.Decl().Name, t.Len(), size})
		s.Bytes += size
	}
	s.Snapshots, s.HistoryBytes = w.core.History(meter)
	return s
}
