package inspect

import (
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/internal/view"
)

// fileSource is a save, read without the game's code.
type fileSource struct {
	doc         *savefile.Document
	objectTypes []objectType
	slots       []slotBits
}

func newFileSource(doc *savefile.Document) *fileSource {
	s := &fileSource{doc: doc}
	for _, t := range doc.Tables {
		live := make(slotBits, (len(t.States)+63)/64)
		for slot := range t.Live {
			live[slot/64] |= 1 << (slot % 64)
		}
		s.slots = append(s.slots, live)
		s.objectTypes = append(s.objectTypes, objectType{t.Name, t.Role == plan.Singleton, t.Type.Handles, t.Type.Handles})
	}
	return s
}

func (s *fileSource) tick() uint64        { return s.doc.Tick }
func (s *fileSource) random() string      { return s.doc.RandText() }
func (s *fileSource) types() []objectType { return s.objectTypes }

func (s *fileSource) live(number int) (slotBits, int) {
	return s.slots[number-1], s.doc.Tables[number-1].Len()
}

func (s *fileSource) bytes(number int) int64 { return int64(len(s.doc.Tables[number-1].Data)) }

func (s *fileSource) state(number int, slot uint32) uint32 {
	switch state := s.doc.Tables[number-1].State(slot); {
	case !state.Live():
		return state.Gen() | store.Dead
	case state&savefile.Held != 0:
		return state.Gen() | store.WorldOwned
	default:
		return state.Gen()
	}
}

func (s *fileSource) value(id plan.ID) view.Value {
	return resolve(s.doc.TableOf(id).At(id.Slot()).View(), nil)
}

func (s *fileSource) handles(dst []handle, id plan.ID) []handle {
	for _, l := range s.doc.LinksFrom(id) {
		dst = append(dst, handle{l.To, l.Strong})
	}
	return dst
}
