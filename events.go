package biota

import (
	"iter"

	"github.com/biota/biota/internal/store"
)

// Emit records that something happened in this tick, for sounds and effects.
// Events are rolled back with the world, but not hashed or saved, so game logic
// must not read them.
func Emit[E comparable](w *World, e E) { store.Emit(&w.core, e) }

// Events yields in order the events of type E that the last finished tick emitted.
func Events[E comparable](w *World) iter.Seq[E] { return store.Events[E](&w.core) }
