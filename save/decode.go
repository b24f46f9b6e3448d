package save

import (
	"errors"
	"iter"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/store"
)

// objectDecoder decodes a save that has the world's own schema into a blank world.
type objectDecoder struct {
	*loader
	decoder plan.Decoder
	next    func() ([]byte, error) // gives more whole objects
}

// decode loads h and its objects into the blank world. The objects start in data,
// and next returns more. decode returns the bytes that follow the last one.
func (l *loader) decode(h *savefile.Head, data []byte, next func() ([]byte, error)) (rest []byte, err error) {
	w := l.blank
	for i, runs := range h.Slots {
		if err := l.budget.Spend(w.Table(i+1).Footprint(savefile.CountSlots(runs), liveRuns(runs))); err != nil {
			return nil, err
		}
	}
	w.SetTick(h.Tick)
	if h.Rand != nil {
		w.SetRandState(h.Rand[0], h.Rand[1])
	}
	f := objectDecoder{l, plan.Decoder{Schema: w.Schema(), Data: data, Names: &l.changes}, next}
	for i, runs := range h.Slots {
		if err := f.table(w.Table(i+1), runs); err != nil {
			return nil, err
		}
	}
	return f.decoder.Data, nil
}

// liveRuns yields the first slot and the length of each run of live objects.
func liveRuns(runs []savefile.Run) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		slot := 0
		for _, run := range runs {
			if run.State.Live() && run.N > 0 && !yield(slot, int(run.N)) {
				return
			}
			slot += int(run.N)
		}
	}
}

func (f *objectDecoder) table(t *store.Table, runs []savefile.Run) error {
	t.ExpectSlots(savefile.CountSlots(runs))
	hasBytes := t.Decl().Type.MinSize > 0
	slot := 0
	for _, run := range runs {
		state := storeState(run.State)
		for end := slot + int(run.N); slot < end; {
			p, n := t.AppendSlots(slot, state, end-slot)
			if run.State.Live() && hasBytes {
				if err := f.objects(t, slot, p, n); err != nil {
					return err
				}
			}
			slot += n
		}
	}
	return nil
}

func storeState(s savefile.State) uint32 {
	switch {
	case s&savefile.Dead != 0:
		return s.Gen() | store.Dead
	case s&savefile.Held != 0:
		return s.Gen() | store.WorldOwned
	}
	return s.Gen()
}

// objects decodes the n adjacent objects at p.
func (f *objectDecoder) objects(t *store.Table, slot int, p unsafe.Pointer, n int) (err error) {
	typ, d := t.Decl().Type, &f.decoder
	for i := 0; i < n; {
		if len(d.Data) == 0 {
			if d.Data, err = f.next(); err != nil {
				return err
			}
		}
		if count := min(n-i, len(d.Data)/typ.MinSize); typ.Dense && count > 1 {
			data := d.Data
			if d.DecodeMany(typ, typ.At(p, i), count) == nil {
				i += count
				continue
			}
			d.Data = data // and go on one by one, to name the object
		}
		d.Budget = f.budget.Left
		fault := d.Decode(typ, typ.At(p, i))
		f.budget.Left = d.Budget
		if fault != nil {
			if errors.Is(fault, plan.ErrBudget) {
				return f.budget.Exceeded()
			}
			return f.classify(objectError(t, uint32(slot+i), fault))
		}
		i++
	}
	return nil
}
