package replica

// When the server corrects a prediction, the world jumps to the right value at once. Drawing
// adds the size of the jump back, and lets that fade, so the object glides there.

import (
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/replica/internal/mirror"
)

const (
	fadeTime  = 100 * time.Millisecond // in which an offset shrinks to about a third
	fadedTime = 8 * fadeTime           // after which it is dropped
)

// smoother knows how far the controlled objects should be drawn from where they are.
type smoother struct {
	world       *store.World
	objects     map[plan.ID]*smoothed
	controlled  []plan.ID // in order
	corrections uint64

	blender plan.Blender
	jumps   []float64 // scratch memory
}

type smoothed struct {
	before  unsafe.Pointer // a copy, from before the latest state was applied
	offsets []float64      // one for each tagged number, or none
	at      time.Duration  // when they were that large
}

func (s *smoothed) fade(now time.Duration) float64 {
	if now-s.at >= fadedTime {
		return 0
	}
	return math.Exp(-float64(now-s.at) / float64(fadeTime))
}

// remember copies the controlled objects as they were predicted.
func (s *smoother) remember(m *mirror.Mirror) {
	s.controlled = slices.DeleteFunc(m.AppendControlled(s.controlled[:0]), func(id plan.ID) bool {
		t, _ := s.world.Locate(id)
		return t == nil || !t.Decl().Type.Blends
	})
	for id := range s.objects {
		if _, ok := slices.BinarySearch(s.controlled, id); !ok {
			delete(s.objects, id)
		}
	}
	copier := plan.Copier{Reuse: true}
	for _, id := range s.controlled {
		t, slot := s.world.Locate(id)
		if s.objects[id] == nil {
			s.objects[id] = &smoothed{before: t.Decl().Type.New()}
		}
		_ = copier.Copy(t.Decl().Type, s.objects[id].before, t.At(slot)) // the world's next snapshot reports a fault
	}
}

// compare notes how far the same ticks, predicted again, have left those objects from their copies.
func (s *smoother) compare(now time.Duration) {
	for _, id := range s.controlled {
		t, slot := s.world.Locate(id)
		if t == nil {
			continue
		}
		o := s.objects[id]
		s.jumps = s.blender.AppendJumps(s.jumps[:0], t.Decl().Type, o.before, t.At(slot))
		if !slices.ContainsFunc(s.jumps, func(jump float64) bool { return math.Abs(jump) > 0 }) {
			continue
		}
		s.corrections++
		if fade := o.fade(now); len(o.offsets) == len(s.jumps) && fade > 0 {
			for i, offset := range o.offsets {
				s.jumps[i] += offset * fade
			}
		}
		o.offsets, o.at = append(o.offsets[:0], s.jumps...), now
	}
}

// shift moves the objects by their offsets. The caller undoes that.
func (s *smoother) shift(b *plan.Blender, now time.Duration) {
	for _, id := range s.controlled {
		t, slot := s.world.Locate(id)
		o := s.objects[id]
		b.Alpha = o.fade(now)
		if t == nil || len(o.offsets) == 0 || b.Alpha == 0 {
			continue
		}
		// If a slice has changed its length since, the offsets are of other numbers.
		typ, at := t.Decl().Type, t.At(slot)
		s.jumps = b.AppendJumps(s.jumps[:0], typ, at, at)
		if len(s.jumps) == len(o.offsets) {
			t.BeforeWrite(slot)
			b.Shift(typ, at, o.offsets)
		}
	}
}
