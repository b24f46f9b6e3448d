package mirror

// A few bytes from a server can ask for much memory. So all that is allocated for it is taken
// from an allowance first. Nothing is given back when it is freed. Instead, when the
// allowance runs out, what is really in use is measured, and the rest is allowed again.

import (
	"errors"
	"unsafe"

	"github.com/biota/biota/internal/plan"
)

// What a slot and a sample take beside their values, with their places in lists.
const (
	slotCost   = 256
	sampleCost = 128
)

type allowance struct{ left, limit int64 }

func (a *allowance) spend(bytes int64) error {
	if bytes > a.left {
		return plan.ErrBudget
	}
	a.left -= bytes
	return nil
}

// withMemory calls f, and once more if it ran out of memory that is not really in use.
func (m *Mirror) withMemory(f func() error) error {
	err := f()
	if err != nil && errors.Is(err, plan.ErrBudget) {
		m.allowance.left = m.allowance.limit - m.measure()
		return f()
	}
	return err
}

func (m *Mirror) measure() (size int64) {
	meter, counted := &plan.Meter{Schema: m.world.Schema()}, map[unsafe.Pointer]bool{}
	for t := range m.world.Tables {
		size += t.Bytes() + t.PointedBytes(meter)
	}
	for _, s := range m.slots {
		size += slotCost + sampleCost*int64(len(s.samples))
		for _, sample := range s.samples {
			if sample.id != 0 {
				size += sample.layout.Bytes(&sample.Value, meter, counted)
			}
		}
	}
	for i := range m.lanes {
		size += int64(cap(m.lanes[i].data))
	}
	return size
}
