// Package blocks holds the trees behind biota's Grid, List and Map: an [Array] for
// the first two, and a [Map].
//
// A snapshot copies an object whole, which is too slow for a million tiles. So the
// elements lie in blocks of about a kilobyte, at the leaves of a tree, and a copy
// shares the whole tree. A write copies the blocks on its path that the container does
// not own, and then owns those. Making a copy ends the ownership of every block at once.
//
// The invariant: a block that two containers or a running loop can reach never changes,
// except that any goroutine may fill in its cached hash. So equal pointers mean equal
// contents, and hashing or comparing costs only the blocks that were written.
//
// Only [Cell] is generic, so the rest is compiled once. Elements are passed by address, and
// the caller reads and stores them. A nil *Array or *Map is empty, and can be read.
package blocks
