package biotatest

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
)

// panicked reports a panic, with the likely cause: the inputs, unless they have been played before.
func (s *syncTester[I]) panicked(p any) *Mismatch {
	m := s.mismatch()
	m.Panic = p
	// The stack of a misuse that a boundary found shows only that boundary.
	if text, _ := p.(string); strings.HasPrefix(text, "biota: EndTick: ") {
		return m
	}
	switch {
	case s.phase == phaseAfterLoad:
		m.detail = "\nThe same tick did not panic before the save and the load. Usually " + s.lostByLoad()
	case s.phase == phaseDelayed:
		m.detail = "\nThe same tick did not panic in the first world. Usually " + s.phase.causes + "."
	case len(s.inputs) > 0:
		m.detail = fmt.Sprintf("\nThe inputs were %+v. A peer may send any value; to try only some, use the option Inputs.", s.inputs)
		if s.jumped {
			m.detail += "\nThe world came from a save, so it may also be that " + s.lostByLoad()
		}
	}
	m.detail += "\n" + string(debug.Stack())
	return m
}

// lostByLoad names the usual cause of a panic that comes only after a load.
func (s *syncTester[I]) lostByLoad() string {
	const cause = "Step uses a field tagged -, which a load leaves zero: rebuild it in OnLoad, or remove the tag."
	if fields := skippedFields(bridge.Store(s.reference).Schema()); len(fields) > 0 {
		return cause + " The fields tagged - are " + strings.Join(fields, ", ") + "."
	}
	return "Step uses Events or a slice's capacity, which no save holds."
}

// skippedFields names the fields tagged - in a schema's types, each by the first path to it.
func skippedFields(schema *plan.Schema) (names []string) {
	seen := map[*plan.Type]bool{}
	var walk func(path string, t *plan.Type)
	walk = func(path string, t *plan.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		for _, f := range t.Fields {
			if !f.Skip {
				walk(path+"."+f.Name, f.Type)
			} else if f.Name != "_" {
				names = append(names, path+"."+f.Name)
			}
		}
		if t.Elem != nil {
			walk(path, t.Elem)
		}
	}
	for _, d := range slices.Concat(schema.Objects, schema.Values) {
		walk(d.Name, d.Type)
	}
	return names
}
