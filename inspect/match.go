package inspect

import (
	"errors"
	"fmt"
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

// matches reports whether an object passes every term. The error is for a term that
// no object of the type can pass or fail.
func (f filter) matches(s source, id plan.ID, object view.Value) (bool, error) {
	all := true
	for _, t := range f.terms {
		if !all && (t.understood || t.op == "") {
			continue
		}
		ok, err := t.matches(s, id, object)
		if err != nil {
			return false, f.explain(err)
		}
		all = all && ok
	}
	return all, nil
}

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

func (t *term) matches(s source, id plan.ID, object view.Value) (ok bool, err error) {
	if t.op == "" {
		return strings.Contains(t.text, "#") && t.within(nameOf(s, id)) || t.foundIn(object), nil
	}
	v, dynamic, err := follow(object, t.path)
	switch {
	case v == nil:
	case t.op == ":":
		ok = t.foundIn(v)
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

// foundIn looks in v's strings, in the names of its constants and of what its interfaces
// hold, and unless the term is textOnly in all its other values too.
func (t *term) foundIn(v view.Value) (found bool) {
	if m, ok := inMemory(v); ok && t.textOnly {
		return v.DynamicType() != "" && t.within(v.DynamicType()) || t.foundInText(m)
	}
	// This runs for every object, so it resolves each part on the stack, not the heap.
	view.Walk(v.(*resolved).declared, maxDepth, func(declared view.Value, _ view.Path) view.Action {
		var part resolved
		kind := part.set(declared, nil).Kind()
		switch {
		case t.within(part.DynamicType()):
			found = true
		case kind.HasParts():
			return view.Enter
		case kind == view.Number && !t.textOnly:
			text := part.Text()
			m, live := part.Value.(*plan.View)
			found = t.within(text) || t.within(round(text)) || live && t.within(nameInMemory(m))
		case kind == view.String || !t.textOnly:
			found = t.within(part.Text())
		}
		if found {
			return view.Stop
		}
		return view.Pass
	})
	return found
}

// foundInText is foundIn for a textOnly term and a value in memory. It is several
// times as fast, since it skips whatever can hold no text.
func (t *term) foundInText(m *plan.View) (found bool) {
	// A pointer cycle only cuts the search short.
	_ = m.Schema.Visit(m.Type, m.At, func(typ *plan.Type, p unsafe.Pointer, _ *plan.Path) bool {
		if found || !traitsOf(typ).text {
			return false
		}
		if part := (plan.View{Schema: m.Schema, Type: typ, At: p}); part.Kind() == view.String {
			found = t.within(part.Text())
		} else if part.Kind() == view.Interface {
			found = t.within(part.DynamicType())
		} else if part.Kind() == view.Number {
			found = t.within(nameInMemory(&part))
		}
		return !found
	})
	return found
}
