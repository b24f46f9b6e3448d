package bridge

// Redo is the part of a sim.History that only the inspector uses. Len and Tick take no
// checksum, so they may describe ticks that History.Ahead would forget.
type Redo interface {
	// Rewind keeps the ticks that it takes back, whether or not the game has enabled redo.
	Rewind(n int) int
	// Len returns how many rewound ticks are kept.
	Len() int
	// Tick returns the world's tick after History.Forward(n), for n from 1 to Len.
	Tick(n int) uint64
}

// RedoOf takes a *sim.History. Package sim sets it, since sim imports this package.
var RedoOf func(history any) Redo
