// Package bridge converts between the root package's types and the store's.
//
// Packages such as save and inspect take a *biota.World from the user and work on
// the store inside it, which the public API does not show. Each public type here
// is a struct whose only field is the store's type, so the two have one layout. A
// test holds them to that.
package bridge

import (
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/store"
)

// Store returns the store inside w.
func Store(w *biota.World) *store.World { return (*store.World)(unsafe.Pointer(w)) }

// World returns the public world around w.
func World(w *store.World) *biota.World { return (*biota.World)(unsafe.Pointer(w)) }

// Snapshot returns the store's snapshot inside s.
func Snapshot(s biota.Snapshot) store.Snapshot { return *(*store.Snapshot)(unsafe.Pointer(&s)) }

// Table returns the store's table inside t.
func Table[T any](t *biota.Table[T]) *store.Table { return (*store.Table)(unsafe.Pointer(t)) }

// Handle returns id as an H, which must be one of the root package's handle types.
// Each is an ID and nothing else.
func Handle[H any](id store.ID) H { return *(*H)(unsafe.Pointer(&id)) }
