package store

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAPageSetFindsTheNextPageAsAScanDoes(t *testing.T) {
	const pages = 10_000
	random := rand.New(rand.NewPCG(1, 2))
	var s pageSet
	s.fit(pages)
	var filled []int
	for range 2000 {
		if i := random.IntN(2 * (len(filled) + 1)); i < len(filled) && len(filled) > 2 {
			s.set(uint32(filled[i]), 0)
			filled = slices.Delete(filled, i, i+1)
		} else if page := random.IntN(pages); s.words[page] == 0 {
			s.set(uint32(page), random.Uint64()|1)
			filled = append(filled, page)
		}
		from := random.IntN(pages+100) * random.IntN(2)
		want := -1
		for _, page := range filled {
			if page >= from && (want < 0 || page < want) {
				want = page
			}
		}
		equal(t, s.next(from), want)
	}
	equal(t, s.validate(), nil)
}
