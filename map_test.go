package biota_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

func keysOf[K comparable, V any](m *biota.Map[K, V]) (keys []K) {
	for k := range m.All() {
		keys = append(keys, k)
	}
	return keys
}

func TestMapsAndTheirCopiesFollowGoMaps(t *testing.T) {
	type wide struct {
		Name string
		Rest [15]int64
	}
	t.Run("integers", func(t *testing.T) { mapsFollowGoMaps(t, func(n int) int { return n - 2000 }, cmp.Compare, word) })
	t.Run("integers with large values", func(t *testing.T) {
		mapsFollowGoMaps(t, func(n int) uint32 { return uint32(n) << 20 }, cmp.Compare, func(n int) [9]string { return [9]string{word(n)} })
	})
	t.Run("a set of strings", func(t *testing.T) { mapsFollowGoMaps(t, word, cmp.Compare, func(int) struct{} { return struct{}{} }) })
	t.Run("a deep tree", func(t *testing.T) {
		mapsFollowGoMaps(t, func(n int) wide { return wide{word(n % 7), [15]int64{int64(n)}} },
			func(a, b wide) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Rest[0], b.Rest[0])) }, func(n int) int { return n })
	})
}

func mapsFollowGoMaps[K, V comparable](t *testing.T, key func(int) K, order func(a, b K) int, value func(int) V) {
	const keys = 4000
	random := rand.New(rand.NewPCG(3, 0))
	sorted, models := make([]biota.Map[K, V], 3), []map[K]V{{}, {}, {}}
	for range 80 {
		which := random.IntN(len(sorted))
		m, model := &sorted[which], models[which]
		edit := func(k K, set bool) {
			want, had := model[k]
			if got, ok := m.Get(k); got != want || ok != had {
				t.Fatalf("Get(%v) = %v, %t, want %v, %t", k, got, ok, want, had)
			}
			if set {
				model[k] = value(random.IntN(9))
				m.Set(k, model[k])
			} else if delete(model, k); m.Delete(k) != had {
				t.Fatalf("Delete(%v) is not %t", k, had)
			}
		}
		switch kind := random.IntN(8); kind {
		case 0:
			other := random.IntN(len(sorted))
			sorted[other], models[other] = biota.Copy(*m), maps.Clone(model)
		case 1, 2:
			from, before := key(random.IntN(keys)), maps.Clone(model)
			want := slices.DeleteFunc(slices.SortedFunc(maps.Keys(model), order), func(k K) bool { return order(k, from) < 0 })
			for k, v := range m.From(from) {
				equal(t, k == want[0] && v == before[k], true)
				want = want[1:]
				edit(key(random.IntN(keys)), kind == 1)
				edit(k, false)
			}
			equal(t, len(want), 0)
		default: // a run of keys, dense or sparse
			first, stride := random.IntN(keys), 1+random.IntN(2)*random.IntN(50)
			for i := range random.IntN(keys) {
				edit(key((first+i*stride)%keys), kind < 6)
			}
		}
		want := slices.SortedFunc(maps.Keys(model), order)
		equal(t, m.Len(), len(want))
		equal(t, slices.Equal(keysOf(m), want), true)
		k, v, ok := m.Min()
		equal(t, ok == (len(want) > 0) && (!ok || k == want[0] && v == model[k]), true)
	}
}

func sortsAs[K comparable](t *testing.T, want ...K) {
	t.Helper()
	var m biota.Map[K, bool]
	for _, k := range slices.Backward(want) {
		m.Set(k, true)
	}
	equalSlices(t, keysOf(&m), want...)
}

func TestKeysSortByValueAndFieldByField(t *testing.T) {
	sortsAs(t, false, true)
	sortsAs[int8](t, -128, -1, 0, 127)
	sortsAs[int16](t, -300, -1, 1, 256)
	sortsAs[int32](t, math.MinInt32, -1, 1, 256)
	sortsAs[int64](t, math.MinInt64, -1, 1, 1<<32)
	sortsAs[uint8](t, 0, 127, 255)
	sortsAs[uint16](t, 1, 256, math.MaxUint16)
	sortsAs[uint32](t, 1, 256, math.MaxUint32)
	sortsAs[uint64](t, 1, 1<<32, math.MaxUint64)
	sortsAs[fixed.Num](t, -1<<32, -1, 1, 1<<32)
	sortsAs(t, "", "B", "a", "aa", "b", "\xff")
	sortsAs(t, [2]int{-1, 5}, [2]int{0, -5}, [2]int{0, 4})
	sortsAs(t, struct{}{})
	type timer struct {
		Late bool
		_    int16
		Tick uint64
		Name string
	}
	sortsAs(t, timer{Tick: 1, Name: "z"}, timer{Tick: 256, Name: "a"}, timer{Tick: 256, Name: "b"}, timer{Late: true})

	names := biota.NewCatalog[int]("Names")
	c, a, b := names.Add("c", 0), names.Add("a", 1), names.Add("bb", 2)
	sortsAs(t, biota.Def[int]{}, a, b, c)
	sortsAs(t, append([]biota.Ref[Item]{{}}, items(newWorld(t), 300)...)...)
}
