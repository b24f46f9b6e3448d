//go:build !amd64 || purego

package store

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

func stream(dst, src unsafe.Pointer, n uintptr) { copy(plan.Bytes(dst, n), plan.Bytes(src, n)) }

func fence() {}

func prefetch(*entry, int, *unsafe.Pointer, uintptr) {}
