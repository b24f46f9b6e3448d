package bench

import (
	"fmt"
	"testing"
	"unsafe"

	"github.com/biota/biota"
)

// These benchmarks spread the 100,000 objects over 200 types.
const (
	manyTypes = 200
	perType   = objects / manyTypes
)

// species is a unit of a type of its own for each A and B.
type species[A, B any] struct{ unit }

// breed holds the work on one type.
type breed struct {
	register func(s *biota.Schema, name string)
	// fill creates the objects, and returns a function that writes some of them.
	fill func(w *biota.World) func(indexes []int)
	loop func(w *biota.World)
}

// Inlining breedOf would copy its closures, and the compiler inlines nothing in a copy.
//
//go:noinline
func breedOf[A, B any]() breed {
	type T = species[A, B]
	return breed{
		register: func(s *biota.Schema, name string) { biota.Register[T](s, name) },
		fill: func(w *biota.World) func([]int) {
			refs := fill(w, perType, func(i int) T { return T{unit: newUnit(i)} })
			return func(indexes []int) {
				for _, i := range indexes {
					refs[i].Write(w).move()
				}
			}
		},
		loop: func(w *biota.World) {
			for _, u := range biota.All[T](w).Write() {
				u.move()
			}
		},
	}
}

// Pointers as type arguments let all 200 share one compiled copy of the code.
func tenBreeds[A any]() []breed {
	return []breed{
		breedOf[A, *[0]int](), breedOf[A, *[1]int](), breedOf[A, *[2]int](), breedOf[A, *[3]int](), breedOf[A, *[4]int](),
		breedOf[A, *[5]int](), breedOf[A, *[6]int](), breedOf[A, *[7]int](), breedOf[A, *[8]int](), breedOf[A, *[9]int](),
	}
}

func fiftyBreeds[A any]() (breeds []breed) {
	for _, ten := range []func() []breed{tenBreeds[*[0]A], tenBreeds[*[1]A], tenBreeds[*[2]A], tenBreeds[*[3]A], tenBreeds[*[4]A]} {
		breeds = append(breeds, ten()...)
	}
	return breeds
}

func zoo() (breeds []breed, s *biota.Schema) {
	for _, fifty := range []func() []breed{fiftyBreeds[*int8], fiftyBreeds[*int16], fiftyBreeds[*int32], fiftyBreeds[*int64]} {
		breeds = append(breeds, fifty()...)
	}
	s = biota.NewSchema()
	for i, breed := range breeds {
		breed.register(s, fmt.Sprint("T", i))
	}
	return breeds, s
}

func stock(w *biota.World, breeds []breed) (writers []func([]int)) {
	for _, breed := range breeds {
		writers = append(writers, breed.fill(w))
	}
	return writers
}

func BenchmarkWriteLoopTypes(b *testing.B) {
	b.Run("baseline", func(b *testing.B) {
		units := sliceOf(objects, newUnit)
		repeat(b, func() {
			for i := range units {
				units[i].move()
			}
		})
	})
	b.Run("biota", func(b *testing.B) {
		breeds, s := zoo()
		w := worldFor(b, s)
		stock(w, breeds)
		repeat(b, func() {
			for _, breed := range breeds {
				breed.loop(w)
			}
		})
	})
}

func BenchmarkRollbackTypes(b *testing.B) {
	b.Run("baseline", func(b *testing.B) { copyBackSome(b, 1000) })
	b.Run("biota", func(b *testing.B) {
		breeds, s := zoo()
		w := worldFor(b, s)
		writers := stock(w, breeds)
		var writes [rollbackTicks][manyTypes][]int
		for tick, indexes := range writesFor(1000) {
			for _, i := range indexes {
				writes[tick][i/perType] = append(writes[tick][i/perType], i%perType)
			}
		}
		rollBack(b, w, func(tick int) {
			for i, write := range writers {
				write(writes[tick][i])
			}
		})
	})
}

func BenchmarkMemoryTypes(b *testing.B) {
	breeds, s := zoo()
	worldFor(b, s) // compiles the schema, which worlds share
	benchMemory(b, unsafe.Sizeof(unit{}), func() *biota.World {
		w := worldFor(b, s)
		stock(w, breeds)
		return w
	})
}
