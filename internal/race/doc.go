// Package race tells a test whether the race detector is on. That makes a sync.Pool drop
// what it is given, so code that allocates nothing otherwise then does.
package race
