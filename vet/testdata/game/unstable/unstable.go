package unstable

import (
	"bytes"
	"hash/maphash"
	"math/big"
	"strings"

	"github.com/biota/biota"
)

type (
	Diary struct{ Text bytes.Buffer }
	Shelf struct {
		Pages map[int][]*struct{ bytes.Buffer }
		Next  *Shelf
	}
	Bank struct {
		Sum   *big.Int
		Label strings.Builder
		Salt  maphash.Seed
	}
	Note struct {
		Text    []byte
		Scratch bytes.Buffer `biota:"-"`
		Diary   biota.Ref[Diary]
	}
	// A logger is no part of the state.
	logger struct{ text bytes.Buffer }
)

func add[T any](s *biota.Schema) { biota.RegisterValue[T](s, "") }

func register(s *biota.Schema) {
	biota.Register[Diary](s, "Diary")        // want `^Diary.Text is a bytes.Buffer, whose fields depend on its spare capacity.*hold a \[\]byte, or tag`
	add[Shelf](s)                            // want `^Shelf.Pages\[\]\[\].Buffer is a bytes.Buffer`
	biota.RegisterSingleton[Bank](s, "Bank") // want `Bank.Sum is a big.Int` `Bank.Label is a strings.Builder` `Bank.Salt is a maphash.Seed`
	biota.Register[Note](s, "Note")
}
