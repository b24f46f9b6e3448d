package inspect

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// encoded is a value in a save.
type encoded struct {
	saved    savefile.Value
	declared *savefile.Type // before any pointer or interface was followed
	held     string
}

func decode(saved savefile.Value) value {
	v := &encoded{saved: saved, declared: saved.Type}
	for ; !v.saved.IsNil(); v.saved = v.saved.Elem() {
		if k := v.saved.Type.Kind; k == plan.Interface && v.held == "" {
			v.held = saved.Schema.TagName(v.saved.Tag())
		} else if k != plan.Interface && k != plan.Pointer {
			break
		}
	}
	return v
}

// isHollow reports whether v's parts hold nothing. A few bytes can describe billions
// of those, so they are not listed.
func (v *encoded) isHollow() bool {
	t := v.saved.Type
	return t.MinSize == 0 || t.Kind == plan.Slice && t.Elem.MinSize == 0
}

func (v *encoded) kind() kind {
	switch {
	case v.saved.IsNil():
		return kindNil
	case v.isHollow():
		return kindOther
	}
	return kindOf(v.saved.Type.Kind)
}

func (v *encoded) typeName() string { return savedTypeName(v.saved.Schema, v.declared, 0) }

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

func (v *encoded) heldName() string { return v.held }

func (v *encoded) text() string {
	switch k := v.saved.Type.Kind; {
	case k == plan.String:
		return string(v.saved.Bytes())
	case v.saved.IsNil() || !v.isHollow():
		return v.saved.String()
	case k == plan.Struct:
		return v.held + "{}"
	}
	return counted(v.len(), "empty item", "empty items")
}

func (v *encoded) handle() handle { return handle{v.saved.ID(), v.saved.Type.Strong} }

func (v *encoded) identical(other value) bool {
	o, ok := other.(*encoded)
	return ok && o.saved.Type == v.saved.Type && bytes.Equal(o.saved.Data, v.saved.Data)
}

func (v *encoded) len() int { return v.saved.Len() }

func (v *encoded) parts(from int) iter.Seq[part] {
	return func(yield func(part) bool) {
		for saved := range v.saved.Parts {
			if saved.Index < from {
				continue
			}
			p := part{value: decode(saved.Value), name: saved.Field, index: saved.Index, spread: seemsEmbedded(saved)}
			if saved.Key.Type != nil {
				p.key = decode(saved.Key)
			}
			if !yield(p) {
				return
			}
		}
	}
}

// seemsEmbedded guesses what a save does not say: a field that is named for its
// type, or a first one that is too large for a column, is a base type.
func seemsEmbedded(p savefile.Part) bool {
	t := p.Type
	if p.Field == "" || t.Kind != plan.Struct || t.MinSize == 0 {
		return false
	}
	nested := func(f savefile.Field) bool { return f.Type.Kind == plan.Struct }
	return t.Decl != nil && t.Decl.Name == p.Field || p.Index == 0 && (len(t.Fields) > 4 || slices.ContainsFunc(t.Fields, nested))
}
