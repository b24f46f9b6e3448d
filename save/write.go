package save

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/savejson"
	"github.com/biota/biota/internal/store"
)

// Write writes w to dst. Equal worlds give equal bytes. It is a boundary.
//
// It returns an error if a destroyed object awaits the sweep, or if the world
// holds what could not be read back: a pointer cycle, an unregistered value or
// a handle from another world. What it has written by then does not load.
func Write(dst io.Writer, w *biota.World, opts ...Option) error {
	return wrapError("", write(dst, bridge.Store(w), applyOptions(opts)))
}

// WriteFile is [Write] to the file at path. Whatever goes wrong, and whenever
// the process dies or the power fails, path holds the old save or the new one,
// whole. Once it has returned nil, the new one is on the disk.
func WriteFile(path string, w *biota.World, opts ...Option) error {
	o := applyOptions(opts)
	o.json = o.json || strings.EqualFold(filepath.Ext(path), ".json")
	return wrapError(path, atomicfile.Write(path, o.backup, func(dst io.Writer) error { return write(dst, bridge.Store(w), o) }))
}

func write(dst io.Writer, w *store.World, o *options) error {
	if err := w.BeginRead("saving"); err != nil {
		return err
	}
	head, err := headOf(w, o)
	if err != nil {
		return err
	}
	if err := w.CheckHandles(); err != nil {
		return err
	}
	if o.json {
		return writeJSON(dst, w, head)
	}
	return writeBinary(dst, w, &head)
}

// writeJSON converts a binary save, so that the two formats always hold the same state.
func writeJSON(dst io.Writer, w *store.World, head savefile.Head) error {
	var buf bytes.Buffer
	compressed := head.Compressed
	head.Compressed = false
	if err := writeBinary(&buf, w, &head); err != nil {
		return err
	}
	doc, err := savefile.Read(&buf, savefile.NewBudget(math.MaxInt64))
	if err != nil {
		return err
	}
	doc.Compressed = compressed
	return savejson.Write(dst, doc)
}

func writeBinary(dst io.Writer, w *store.World, head *savefile.Head) error {
	out := savefile.NewWriter(dst, head)
	for t := range w.Tables {
		if err := writeTable(out, t); err != nil {
			return err
		}
	}
	return out.Close()
}

func headOf(w *store.World, o *options) (h savefile.Head, err error) {
	if h.Schema, err = savefile.Describe(w.Schema()); err != nil {
		return h, err
	}
	if h.Meta, err = o.meta.pairs(); err != nil {
		return h, err
	}
	hi, lo := w.RandState()
	h.Compressed, h.Tick, h.Rand = o.compress, w.Tick(), &[2]uint64{hi, lo}
	h.Slots = make([][]savefile.Run, 0, len(h.Schema.Objects))
	for t := range w.Tables {
		var runs []savefile.Run
		for slot, end := 0, t.Used(); slot < end; {
			state, n := t.StateRun(slot, end)
			runs = append(runs, savefile.Run{State: fileState(state), N: uint32(n)})
			slot += n
		}
		h.Slots = append(h.Slots, runs)
	}
	return h, nil
}

func fileState(state uint32) savefile.State {
	var flags savefile.State
	if state&store.Dead != 0 {
		flags = savefile.Dead
	} else if state&store.WorldOwned != 0 {
		flags = savefile.Held
	}
	return savefile.MakeState(state&store.GenMask, flags)
}

func writeTable(out *savefile.Writer, t *store.Table) error {
	typ := t.Decl().Type
	if typ.MinSize == 0 {
		return nil
	}
	encoder := plan.Encoder{Schema: t.World().Schema()}
	for slot, n := range t.Spans {
		if out.Err() != nil {
			break
		}
		for end := slot + uint32(n); slot < end; {
			room := out.StartObject()
			if typ.Dense {
				count := min(int(end-slot), (room+typ.MinSize-1)/typ.MinSize)
				out.Buf = plan.AppendDense(out.Buf, typ, t.At(slot), count)
				slot += uint32(count)
				continue
			}
			var f *plan.Fault
			if out.Buf, f = encoder.Append(out.Buf, typ, t.At(slot)); f != nil {
				return objectError(t, slot, f)
			}
			slot++
		}
	}
	return out.Err()
}

func objectError(t *store.Table, slot uint32, f *plan.Fault) error {
	name := t.Decl().Name
	return fmt.Errorf("%w (in %s)", f.In(name), t.ID(slot).Named(name))
}
