package inspect

import (
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/internal/view"
)

// documentSource is a save, read without the game's code.
type documentSource struct {
	doc   *savefile.Document
	kinds []objectType
	slots []slotBits
}

func newDocumentSource(doc *savefile.Document) *documentSource {
	s := &documentSource{doc: doc}
	for _, t := range doc.Tables {
		live := make(slotBits, (len(t.States)+63)/64)
		for slot := range t.Live {
			live[slot/64] |= 1 << (slot % 64)
		}
		s.slots = append(s.slots, live)
		s.kinds = append(s.kinds, objectType{t.Name, t.Role == plan.Singleton, t.Type.Handles, t.Type.Handles})
	}
	return s
}

func (s *documentSource) tick() uint64        { return s.doc.Tick }
func (s *documentSource) random() string      { return s.doc.RandText() }
func (s *documentSource) types() []objectType { return s.kinds }

func (s *documentSource) live(number int) (slotBits, int) {
	return s.slots[number-1], s.doc.Tables[number-1].Len()
}

func (s *documentSource) bytes(number int) int64 { return int64(len(s.doc.Tables[number-1].Data)) }

func (s *documentSource) state(number int, slot uint32) uint32 {
	switch state := s.doc.Tables[number-1].State(slot); {
	case !state.Live():
		return state.Gen() | store.Dead
	case state&savefile.Held != 0:
		return state.Gen() | store.WorldOwned
	default:
		return state.Gen()
	}
}

func (s *documentSource) value(id plan.ID) view.Value {
	return resolve(s.doc.TableOf(id).At(id.Slot()).View(), nil)
}

func (s *documentSource) handles(dst []handle, id plan.ID) []handle {
	for _, l := range s.doc.LinksFrom(id) {
		dst = append(dst, handle{l.To, l.Strong})
	}
	return dst
}
