package inspect

import (
	"slices"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/internal/view"
)

// fileSource is a save, read without the game's code.
type fileSource struct {
	doc         *savefile.Document
	objectTypes []objectType
	tables      []*savefile.Table
	slots       []slotBits
	sameSchema  bool // as the save that it is now compared with
}

func newFileSource(doc *savefile.Document) *fileSource {
	s := &fileSource{doc: doc, tables: slices.Clone(doc.Tables)}
	for _, t := range doc.Tables {
		live := make(slotBits, (len(t.States)+63)/64)
		for slot := range t.Live {
			live[slot/64] |= 1 << (slot % 64)
		}
		s.slots = append(s.slots, live)
		s.objectTypes = append(s.objectTypes, objectType{name: t.Name, singleton: t.Role == plan.Singleton, handles: t.Type.Handles, owns: t.Type.Handles})
	}
	return s
}

// addTypesOf gives s an empty table for each type that only other has, so that either of
// two saves can name the objects of both.
func (s *fileSource) addTypesOf(other *fileSource) {
	for _, t := range other.objectTypes {
		if typeNumber(s, t.name) == 0 {
			s.objectTypes = append(s.objectTypes, objectType{name: t.name, singleton: t.singleton, foreign: true})
			s.tables, s.slots = append(s.tables, new(savefile.Table)), append(s.slots, nil)
		}
	}
}

func (s *fileSource) tick() uint64        { return s.doc.Tick }
func (s *fileSource) random() string      { return s.doc.RandText() }
func (s *fileSource) types() []objectType { return s.objectTypes }

func (s *fileSource) live(number int) (slotBits, int) {
	return s.slots[number-1], s.tables[number-1].Len()
}

func (s *fileSource) bytes(number int) int64 { return int64(len(s.tables[number-1].Data)) }

func (s *fileSource) state(number int, slot uint32) uint32 {
	switch state := s.tables[number-1].State(slot); {
	case !state.Live():
		return state.Gen() | store.Dead
	case state&savefile.Held != 0:
		return state.Gen() | store.WorldOwned
	default:
		return state.Gen()
	}
}

func (s *fileSource) value(id plan.ID) view.Value {
	return resolve(s.doc.TableOf(id).At(id.Slot()).ViewForDiff(s.sameSchema), nil)
}

func (s *fileSource) handles(dst []handle, id plan.ID, _ bool) []handle {
	for _, l := range s.doc.LinksFrom(id) {
		dst = append(dst, handle{l.To, l.Strong})
	}
	return dst
}
