package store

import (
	"testing"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// The tests here reach what the public API cannot. The model test, in the root
// package, holds the store to its rules, and calls Validate after each step.

// cell is the one object type of these tests, so its number is 1.
type cell struct{ N int64 }

var modes = []Mode{Adaptive, Journal, Bulk}

func newCells(t *testing.T, options Options, n int) (*World, *Table) {
	t.Helper()
	layout, err := NewLayout([]Registration{RegistrationOf[cell]("Cell", plan.Object)})
	if err != nil {
		t.Fatal(err)
	}
	w := New(layout, options)
	for i := range n {
		Create(w.Table(1), &cell{int64(i)}, true)
	}
	w.Sweep()
	return w, w.Table(1)
}

func cellAt(n int64) unsafe.Pointer { return unsafe.Pointer(&cell{n}) }

func valid(t *testing.T, w *World) {
	t.Helper()
	if err := w.Validate(); err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}
