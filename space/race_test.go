//go:build race

package space

// The race detector makes a sync.Pool drop what it is given.
const raceEnabled = true
