// Package plan knows what a type's fields are.
//
// [Of] compiles a Go type once into a [Type]: a tree for the work that needs
// names (diffs, paths, tools) and flat lists of operations for the work that
// needs speed (copying, encoding, hashing, finding handles). [Compile] checks
// a set of registered types and orders them into a [Schema].
//
// Values are passed as an unsafe.Pointer beside their Type. Nothing here knows
// of worlds or snapshots.
package plan
