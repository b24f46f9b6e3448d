package store

import (
	"fmt"
	"strings"
	"testing"
)

// transcript writes down what it hears.
type transcript []string

func (l *transcript) OnSlots(t *Table, change SlotChange, page uint32, mask uint64) {
	names := [...]string{Writing: "write", Creating: "create", Destroying: "destroy", Recycling: "recycle", ChangingState: "state", Overwritten: "overwritten"}
	*l = append(*l, fmt.Sprintf("%s %d:%b", names[change], page, mask))
}

func (l *transcript) OnTable(_ *Table, change TableChange) {
	*l = append(*l, [...]string{Replaced: "replaced", Untracked: "untracked"}[change])
}

func (l *transcript) take() string {
	defer func() { *l = nil }()
	return strings.Join(*l, ", ")
}

func TestEachChangeIsAnnouncedAsItsOwnKind(t *testing.T) {
	w, table := newCells(t, Options{}, 3)
	var heard transcript
	table.Listen(&heard)

	s := w.Snapshot("Snapshot")
	Read[cell](w, table.ID(0))
	equal(t, heard.take(), "")
	Write[cell](w, table.ID(1))
	Create(table, &cell{}, true)
	table.SetWorldOwned(0, false)
	table.Recycle(2)
	table.Destroy(1)
	equal(t, heard.take(), "write 0:10, create 0:1000, state 0:1, recycle 0:100, destroy 0:10")
	w.Sweep()
	equal(t, heard.take(), "destroy 0:1")

	equal(t, w.Restore(s), nil)
	equal(t, strings.Count(heard.take(), "overwritten"), 6) // two values and four states
	w.Reset()
	equal(t, heard.take(), "replaced")

	table.StopListening(&heard)
	Create(table, &cell{}, true)
	equal(t, heard.take(), "")
}

func TestBulkModeAnnouncesTheWholeTableAtEachBoundary(t *testing.T) {
	w, table := newCells(t, Options{Mode: Bulk}, 3)
	var heard transcript
	table.Listen(&heard)
	w.EndTick()
	w.Checksum()
	equal(t, heard.take(), "untracked, untracked")
}
