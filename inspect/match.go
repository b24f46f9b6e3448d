package inspect

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// filter is a search of one type's objects.
type filter struct {
	typeName string
	terms    []*term
}

// passes makes the tests that read one field of an object, and so cost little. The error is
// for a term that no object of the type can pass or fail.
func (f filter) passes(s source, object view.Value) (bool, error) {
	all := true
	for _, t := range f.terms {
		if t.op == "" || !all && t.understood {
			continue
		}
		ok, err := t.passes(s, object)
		if err != nil {
			return false, f.explain(err)
		}
		all = all && ok
	}
	return all, nil
}

// looksForText reports whether the search has a term that passes leaves to holdsText.
func (f filter) looksForText() bool { return slices.ContainsFunc(f.terms, (*term).isText) }

// holdsText may walk the whole object, whose handle is name.
func (f filter) holdsText(name string, object view.Value) bool {
	for _, t := range f.terms {
		if !t.isText() || t.op == "" && strings.Contains(t.text, "#") && t.within(name) {
			continue
		}
		if v, _, _ := follow(object, t.path); v == nil || !t.foundIn(v) {
			return false
		}
	}
	return true
}

func (t *term) isText() bool { return t.op == "" || t.op == ":" }

func (f filter) explain(err error) error {
	if missing, ok := errors.AsType[*missingField](err); ok {
		return badSearch("%s%w", f.typeName, missing)
	}
	return badSearch("%s.%w", f.typeName, err)
}

// finish is called after the last object. It gives the error of a term that suited none
// of them, and a hint for a name that none had.
func (f filter) finish() (hint string, err error) {
	for _, t := range f.terms {
		if !t.understood && t.misfit != nil {
			return "", f.explain(t.misfit)
		}
		if names := t.otherNames(); names != "" {
			hint = fmt.Sprintf("No %s has %s as its %s. Those searched have %s.", f.typeName, quote(t.text, maxBriefText), t.path, names)
		}
	}
	return hint, nil
}

func (t *term) passes(s source, object view.Value) (ok bool, err error) {
	v, dynamic, err := follow(object, t.path)
	switch {
	case v == nil:
	case t.op == ":":
		ok = true
	default:
		if ok, err = t.compare(s, v, t.op); err != nil {
			ok, err = t.op == "!=", fmt.Errorf("%s %w", t.path, err)
		}
	}
	if err == nil {
		t.understood = t.understood || v != nil && v.Kind() != view.Nil
		return ok, nil
	}
	if !dynamic {
		return false, err
	}
	if t.misfit == nil {
		t.misfit = err
	}
	return ok, nil
}

func (t *term) within(text string) bool { return strings.Contains(strings.ToLower(text), t.lower) }

// foundIn looks in v's strings, in the names of its constants, its Defs and what its
// interfaces hold, and unless the term is textOnly in all its other values too.
func (t *term) foundIn(v view.Value) (found bool) {
	declared := v.(*resolved).declared
	if m, ok := declared.(*plan.View); ok {
		return t.foundInMemory(m.Schema, m.Type, m.At)
	}
	// This runs for every object, so it resolves each part on the stack, not the heap.
	view.Walk(declared, maxDepth, func(declared view.Value, _ view.Path) view.Action {
		var part resolved
		kind := part.set(declared, nil).Kind()
		found = t.within(part.DynamicType()) || !kind.HasParts() && (kind == view.String || !t.textOnly) && t.withinValue(kind, part.Text())
		switch {
		case found:
			return view.Stop
		case kind.HasParts():
			return view.Enter
		}
		return view.Pass
	})
	return found
}

// withinValue looks in a number as a table shows it, too.
func (t *term) withinValue(kind view.Kind, text string) bool {
	return t.within(text) || kind == view.Number && t.within(round(text))
}

// foundInMemory is several times as fast as a walk through views, and skips whatever can
// hold no match.
func (t *term) foundInMemory(schema *plan.Schema, root *plan.Type, at unsafe.Pointer) (found bool) {
	var part plan.View
	// A pointer cycle only cuts the search short.
	_ = schema.Visit(root, at, func(typ *plan.Type, p unsafe.Pointer, _ *plan.Path) bool {
		if found || t.textOnly && !traitsOf(typ).text {
			return false
		}
		part = plan.View{Schema: schema, Type: typ, At: p}
		switch kind := part.Kind(); {
		case typ.Kind == plan.List:
			// Visit leaves out blocks of zeros. If zero matches, this loop ends at the first.
			if c := (plan.Container{Type: typ, At: p}); t.foundInMemory(schema, typ.Elem, typ.ArrayType().Zero()) {
				for i := 0; i < c.Len() && !found; i++ {
					found = t.foundInMemory(schema, typ.Elem, c.Get(i))
				}
				return false
			}
		case kind == view.Interface:
			found = t.within(part.DynamicType())
		case kind.HasParts() || kind == view.Pointer:
		default:
			found = kind == view.Number && t.within(nameInMemory(&part)) || (kind == view.String || !t.textOnly) && t.withinValue(kind, part.Text())
		}
		return !found
	})
	return found
}
