package object

import "github.com/biota/biota/internal/plan"

// HandleCheck refuses handles that no world of a schema could make. Unlike a save's check it
// cannot ask about generations, since a client does not know those of hidden objects.
type HandleCheck struct {
	schema   *plan.Schema
	accepted map[handleTarget]bool // checking an interface is slow
}

type handleTarget struct {
	handle *plan.Type
	number int
}

// NewHandleCheck returns the check for a schema.
func NewHandleCheck(s *plan.Schema) *HandleCheck { return &HandleCheck{s, map[handleTarget]bool{}} }

// Check returns a fault unless id is nil or fits a handle of the given type.
func (c *HandleCheck) Check(handle *plan.Type, id plan.ID) *plan.Fault {
	if id == 0 {
		return nil
	}
	d := c.schema.DeclOf(id)
	if d == nil || id.Gen() == 0 {
		return plan.Faultf("holds the handle %v, which no world could have made", id)
	}
	target := handleTarget{handle, d.Number}
	if handle.Poly && c.accepted[target] {
		return nil
	}
	if !handle.Accepts(d) {
		return plan.Faultf("holds the handle %s, of the wrong type: it must lead to a %s", id.Named(d.Name), handle.Target)
	}
	if handle.Poly {
		c.accepted[target] = true
	}
	return nil
}

// Visit is Check for a [plan.HandleWalker].
func (c *HandleCheck) Visit(handle *plan.Type, id *plan.ID) *plan.Fault { return c.Check(handle, *id) }
