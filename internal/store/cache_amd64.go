//go:build !purego

package store

import "unsafe"

// stream copies n bytes without pointers, past the caches. The processor does
// that for one long copy by itself, but not for a table's many blocks. dst must be
// aligned to 16 bytes, and n a multiple of 64 above 0.
//
//go:noescape
func stream(dst, src unsafe.Pointer, n uintptr)

// fence comes after stream, before another goroutine may read what it wrote.
func fence()

// prefetch asks the processor to fetch the first object of each of n entries, and does not
// wait for them. n is above 0. An entry's page need not have memory.
//
//go:noescape
func prefetch(entries *entry, n int, chunks *unsafe.Pointer, size uintptr)
