//go:build race

package inspect

// The race detector makes pools drop what they hold, so each use of a regexp may allocate 32 KB.
const poolsKeep = false
