package inspect

import (
	"fmt"
	"reflect"
	"regexp"
	"sync"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/view"
)

// typeName names the type that v was declared with.
func typeName(v view.Value) string {
	declared := v.(*resolved).declared
	if saved, ok := declared.(*savefile.View); ok {
		return savedTypeName(saved.Schema, saved.Type, 0)
	}
	return goTypeName(declared.(*plan.View).Type)
}

var (
	packagePrefix = regexp.MustCompile(`[\w./~-]+\.`)
	goTypeNames   sync.Map // *plan.Type to string, since the regexp is slow
)

// goTypeName leaves out the names of packages.
func goTypeName(t *plan.Type) string {
	if t.Kind == plan.Fixed {
		return "fixed.Num"
	}
	name, ok := goTypeNames.Load(t)
	if !ok {
		name, _ = goTypeNames.LoadOrStore(t, packagePrefix.ReplaceAllString(t.Go.String(), ""))
	}
	return name.(string)
}

func savedTypeName(s *savefile.Schema, t *savefile.Type, depth int) string {
	name := func(t *savefile.Type) string { return savedTypeName(s, t, depth+1) }
	switch {
	case t.Decl != nil:
		return t.Decl.Name
	case depth > 3:
		return "…"
	case t.Kind == plan.Array:
		return fmt.Sprintf("[%d]%s", t.Len, name(t.Elem))
	case t.Kind == plan.Slice:
		return "[]" + name(t.Elem)
	case t.Kind == plan.Map:
		return "map[" + name(t.Key) + "]" + name(t.Elem)
	case t.Kind == plan.Pointer:
		return "*" + name(t.Elem)
	case t.Kind == plan.Handle && !t.Poly && len(t.Accepts) == 1:
		return t.Form() + "[" + s.Objects[t.Accepts[0]-1].Name + "]"
	}
	return t.Form()
}

// constantName returns what an integer's own String method calls it, if it has one.
func constantName(v view.Value) string {
	if m, ok := inMemory(v); ok {
		return nameInMemory(m)
	}
	return ""
}

// nameInMemory calls the method on a copy. A value for which it panics has no name.
func nameInMemory(m *plan.View) (name string) {
	if !traitsOf(m.Type).named {
		return ""
	}
	defer func() { _ = recover() }()
	copied := reflect.New(m.Type.Go)
	copied.Elem().Set(m.Type.Value(m.At))
	return prefix(copied.Interface().(fmt.Stringer).String(), maxBriefText)
}
