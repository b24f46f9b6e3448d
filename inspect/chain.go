package inspect

import (
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

const maxChain = 12

// link is an object, and the field in which it holds another.
type link struct {
	objectLabel
	WorldOwned bool   `json:"held,omitempty"`
	Path       string `json:"path,omitempty"`
	Stack      string `json:"stack,omitempty"`   // of the write, under biota.Checked
	Skipped    int    `json:"skipped,omitempty"` // objects of a long chain, after this one

	from plan.ID
	to   handle
}

// chain links each object to the next, which it owns. A long one loses its middle.
func chain(ids []plan.ID) (links []*link) {
	for i := 0; i < len(ids); i++ {
		l := &link{from: ids[i]}
		if i+1 < len(ids) {
			l.to = handle{ids[i+1], true}
		}
		if i == maxChain/2-1 && len(ids) > maxChain {
			l.Skipped = len(ids) - maxChain
			i += l.Skipped
		}
		links = append(links, l)
	}
	return links
}

// describeLinks fills in the links' names and paths.
func (r *request) describeLinks(links []*link) error {
	return r.visitEach(len(links), func(m statePair, i int) {
		l := links[i]
		if l.objectLabel = describe(m.now, l.from); l.Dead {
			return
		}
		if _, l.WorldOwned = idInSlot(m.now, l.from.Number(), l.from.Slot()); l.to.id == 0 {
			return
		}
		if s, ok := m.now.(*worldSource); ok && l.to.owns {
			l.Stack = s.world.OwnerStack(l.from, l.to.id)
		}
		r.examine(m, m.now.value(l.from), nil, func(object, _ view.Value) { l.Path = pathToHandle(object, l.to) }, nil)
	})
}
