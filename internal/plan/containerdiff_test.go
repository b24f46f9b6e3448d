package plan_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// bulky makes blocks of few elements, so that small containers have deep trees.
type bulky struct {
	Text string
	Rest [14]int64
}

func randomBulky(r *rand.Rand) bulky { return bulky{Text: strings.Repeat("ab", r.IntN(3))} }

func containerOf[C any](c *C) plan.Container {
	return plan.Container{Type: plan.For[C](), At: unsafe.Pointer(c)}
}

func encoded(t *testing.T, c plan.Container) string {
	data, f := new(plan.Encoder).Append(nil, c.Type, c.At)
	must(t, f)
	return string(data)
}

// patch turns target, which equals old, into now, and returns how many elements that took.
func patch(t *testing.T, target, old, now plan.Container) (changes int) {
	if r := plan.ReshapeOf(old, now); r.Reset {
		must(t, target.ResetGrid(int64(r.Width), int64(r.Height)))
	} else if now.Type.Kind == plan.List {
		target.PopFront(r.Popped)
		target.Resize(r.Len)
	}
	var comparer plan.Comparer
	must(t, new(plan.Comparer).ElementChanges(old, now, func(c plan.ElementChange) bool {
		var before unsafe.Pointer
		if changes++; c.Key == nil {
			before = target.Get(c.Index)
		} else {
			before = target.Find(c.Key)
		}
		if before != nil && c.New != nil {
			if same, _ := comparer.Equal(now.Type.Elem, before, c.New); same {
				t.Errorf("%+v changes nothing", c)
			}
		}
		switch {
		case c.Key == nil:
			target.Set(c.Index, c.New)
		case c.New != nil:
			target.Put(c.Key, c.New)
		case !target.Delete(c.Key):
			t.Errorf("%+v deletes nothing", c)
		}
		return true
	}))
	if encoded(t, target) != encoded(t, now) {
		t.Error("the patched container differs")
	}
	return changes
}

// patchesHold takes pairs of versions in either order, related and not.
func patchesHold[C any](t *testing.T, edit func(*C, *rand.Rand)) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		versions := make([]C, 6)
		for i := 1; i < len(versions); i++ {
			versions[i] = biota.Copy(versions[max(r.IntN(i), i-1-r.IntN(2))])
			edit(&versions[i], r)
		}
		for range 10 {
			old, now := containerOf(&versions[r.IntN(len(versions))]), containerOf(&versions[r.IntN(len(versions))])
			target := containerOf(new(C)) // with none of old's history
			must(t, (&plan.Decoder{Data: []byte(encoded(t, old)), Budget: 1 << 30}).Decode(old.Type, target.At))
			var comparer plan.Comparer
			if same, _ := comparer.Equal(old.Type, target.At, old.At); !same {
				t.Error("a loaded container does not equal the saved one")
			}
			if same, _ := comparer.Equal(old.Type, old.At, now.At); same != (encoded(t, old) == encoded(t, now)) {
				t.Errorf("Equal is %t", same)
			}
			if patch(t, target, old, now); t.Failed() {
				t.Fatalf("with seed %d", seed)
			}
		}
	}
}

func TestElementChangesTurnOneContainerIntoAnotherExactly(t *testing.T) {
	patchesHold(t, func(g *biota.Grid[bulky], r *rand.Rand) {
		if g.Bounds().Empty() || r.IntN(5) == 0 {
			*g = biota.NewGrid[bulky](20+r.IntN(2)*10, 20+r.IntN(2)*10)
		}
		for range r.IntN(9) {
			g.Set(r.IntN(20), r.IntN(20), randomBulky(r))
		}
	})
	patchesHold(t, func(l *biota.List[bulky], r *rand.Rand) {
		for range 3 {
			kind := r.IntN(4)
			for range r.IntN(1 + 400>>(kind/2*r.IntN(8))) {
				switch kind {
				case 2:
					l.Pop()
				case 3:
					l.PopFront()
				default:
					l.Push(randomBulky(r))
				}
			}
		}
	})
	patchesHold(t, func(m *biota.Map[int16, bulky], r *rand.Rand) {
		for range r.IntN(1 + 800>>r.IntN(8)) {
			m.Set(int16(r.IntN(600)), randomBulky(r))
			m.Delete(int16(r.IntN(600)))
		}
	})
}

func TestAQueuesPatchHoldsOnlyWhatWasPushed(t *testing.T) {
	var old biota.List[int]
	for i := range 5000 {
		old.Push(i)
	}
	now, target := biota.Copy(old), biota.Copy(old)
	containerOf(&now).PopFront(300)
	containerOf(&now).Pop(2)
	containerOf(&now).Push(unsafe.Pointer(new(-1)))
	if r := plan.ReshapeOf(containerOf(&old), containerOf(&now)); r != (plan.Reshape{Popped: 300, Len: 4699}) {
		t.Errorf("got %+v", r)
	}
	if n := patch(t, containerOf(&target), containerOf(&old), containerOf(&now)); n != 1 {
		t.Errorf("%d elements", n)
	}
}

func TestViewOfAContainerStartsAtAnyPart(t *testing.T) {
	grid := biota.NewGrid[int](1<<15, 1<<15)
	grid.Set(1, 30_000, 7)
	var sorted biota.Map[int, int]
	for i := range 9000 {
		sorted.Set(-i, i)
	}
	page := func(v view.Value, from int) (texts []string) {
		for part := range v.Parts(from) {
			if texts = append(texts, part.String()+part.Value.String()); len(texts) == 2 {
				break
			}
		}
		return texts
	}
	gridView := &plan.View{Type: plan.For[biota.Grid[int]](), At: unsafe.Pointer(&grid)}
	cells, entries := view.PartAt(gridView, 2), &plan.View{Type: plan.For[biota.Map[int, int]](), At: unsafe.Pointer(&sorted)}
	got := slices.Concat(page(gridView, 0), page(cells, 30_000<<15), page(entries, 5000), page(entries, 8999), page(entries, 9000))
	want := []string{".Width32768", ".Height32768", "[0,30000]0", "[1,30000]7", "[-3999]3999", "[-3998]3998", "[0]0"}
	if !slices.Equal(got, want) || cells.Len() != 1<<30 || entries.Len() != 9000 {
		t.Errorf("got %q, of %d cells and %d entries", got, cells.Len(), entries.Len())
	}
}
