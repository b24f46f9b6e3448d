package replica

import (
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// viewer is either end's knowledge of a seat's view.
type viewer interface{ Sees(id plan.ID) bool }

// handleFilter makes handles nil unless their objects are in a view.
type handleFilter struct {
	walker plan.HandleWalker
	view   viewer
}

func newHandleFilter(schema *plan.Schema) *handleFilter {
	f := new(handleFilter)
	f.walker = plan.HandleWalker{Rewrite: true, Visit: func(handle *plan.Type, id *plan.ID) *plan.Fault {
		if *id != 0 && (!f.view.Sees(*id) || !handle.Accepts(schema.DeclOf(*id))) {
			*id = 0
		}
		return nil
	}}
	return f
}

// apply takes a value that holds no cycle.
func (f *handleFilter) apply(t *plan.Type, p unsafe.Pointer, view viewer) {
	f.view = view
	_ = f.walker.Walk(t, p) // only a cycle is a fault
	f.view = nil
}
