// Package store holds a world's objects and their history, without their Go
// types. The root package puts the types back on. docs/architecture.md gives the
// overview, and docs/glossary.md the words.
//
// A [World] has one [Table] for each object type. A table is a list of slots, and
// each slot has a header (header.go) and memory for one object (memory.go).
//
// Every change to a slot is announced on its table's change feed (feed.go). These
// parts listen to it:
//
//   - The history (history.go) copies the old value out, so that a snapshot can be
//     restored.
//   - The ownership (ownership.go) notes the Own handles that the object had, so
//     that the sweep (sweep.go) can tell what it has gained and dropped.
//   - The checksum (checksum.go) marks the slot's cached hash as stale.
//   - The checker (checker.go) learns that the change was a proper one.
//
// [World.Validate] states the invariants of all of them as code.
package store
