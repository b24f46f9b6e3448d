package evolve

import (
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// migration converts a value to the type that the game's function takes, with
// its handles renumbered, and encodes what the function returns.
func (c *converter) migration(from int) convertFunc {
	d := c.dst.Decl
	i, err := d.Migration(from)
	if err != nil {
		return failWith(fmt.Errorf("%s %w", d.Name, err))
	}
	c.changes.Note(savefile.Migrated, fmt.Sprintf("%s from version %d to %d", d.Name, from, d.Version))
	m := d.Plan.Migrations[i]
	// Not compile, which would migrate again if the function takes the registered type itself.
	old := &converter{conversion: c.conversion, src: c.src, dst: d.Old[i], typeName: d.Name, path: d.Name, isInput: true}
	current := savefile.Value{Schema: c.to, Type: c.dst}
	if current.Data, err = c.to.AppendDefault(nil, c.dst, c.inherited, c.budget); err == nil {
		old.inherited, err = OldDefault(c.to, old.dst, current, c.budget)
	}
	if err != nil {
		return failWith(err)
	}
	old.run = old.byKind() // set, since the parts of a recursive type call it too
	encoder := plan.Encoder{Schema: c.game}
	return func(in []byte) (rest []byte, f *plan.Fault) {
		start := len(c.out)
		if rest, f = old.run(in); f != nil {
			return nil, f
		}
		decoder := plan.Decoder{Schema: c.game, Data: c.out[start:], Budget: c.budget.Left, Names: c.changes}
		before, after := m.Old.New(), c.dst.Plan.New()
		if f = decoder.Decode(m.Old, before); f == nil {
			f = apply(m, after, before)
		}
		if f == nil {
			c.out, f = encoder.Append(c.out[:start], c.dst.Plan, after)
		}
		if f == nil {
			f = c.checkBudget(0, 0)
		}
		return rest, f
	}
}

// apply turns a panic into a fault, since data from a file may have caused it.
func apply(m plan.Migration, after, before unsafe.Pointer) (f *plan.Fault) {
	defer func() {
		if r := recover(); r != nil {
			f = plan.Faultf("made its migration from version %d panic: %v", m.From, r)
		}
	}()
	m.Apply(after, before)
	return nil
}
