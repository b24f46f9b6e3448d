// Package plan copies, encodes and compares values of any Go type, and checks that
// a set of types can be a world's state.
//
// [Of] compiles a Go type once into a [Type]. That holds a tree of its fields, and
// flat lists of ops for the jobs that need speed: [Copier], [Encoder], [Decoder] and
// [HandleWalker]. Diffs, formatting and tools read a value through a [View] instead.
// [Compile] checks a set of registered types and orders them into a [Schema].
//
// Values are passed as an unsafe.Pointer beside their Type. Nothing here knows
// of worlds or snapshots.
package plan
