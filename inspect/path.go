package inspect

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/view"
)

// shortPath prints a path without its embedded structs, as Go code would.
func shortPath(path view.Path) string {
	var b strings.Builder
	for i, step := range path {
		if !step.Embedded || i == len(path)-1 {
			b.WriteString(step.String())
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// isEmbedded reports whether a part's fields are shown as those of its parent. A
// save does not record embedding, so there it guesses: a struct field that is named
// for its type, or a first one that is too large for a column.
func isEmbedded(part view.Part) bool {
	declared := part.Value
	if r, ok := declared.(*resolved); ok {
		declared = r.declared
	}
	saved, ok := declared.(*savefile.View)
	if !ok || part.Field == "" || saved.Type.Kind != plan.Struct || saved.PartsAreEmpty() {
		return part.Embedded
	}
	t := saved.Type
	nested := func(f savefile.Field) bool { return f.Type.Kind == plan.Struct }
	return t.Decl != nil && t.Decl.Name == part.Field || part.Index == 0 && (len(t.Fields) > 4 || slices.ContainsFunc(t.Fields, nested))
}

// soleField is the name of the one column of a type that is no struct.
const soleField = "Value"

// fields yields a struct's fields with their paths, those of embedded structs in
// their place. Any other value is its own one field.
func fields(v view.Value) iter.Seq2[string, view.Part] {
	return func(yield func(string, view.Part) bool) {
		if v.Kind() != view.Struct {
			yield("", view.Part{Step: view.Step{Field: soleField}, Value: v})
			return
		}
		yieldFields(v, "", yield)
	}
}

func yieldFields(v view.Value, parent string, yield func(string, view.Part) bool) bool {
	for part := range v.Parts(0) {
		path, embedded := parent+part.String(), isEmbedded(part)
		if embedded && !yieldFields(part.Value, path, yield) || !embedded && !yield(path, part) {
			return false
		}
	}
	return true
}

// field finds a struct's field as Go does, through embedded structs, or failing
// that whatever its case. It returns nil if there is none.
func field(v view.Value, name string) view.Value {
	// A search calls this for every object, so only the field that is found is resolved.
	r := v.(*resolved)
	if found := findField(r.Value, name); found != nil {
		return resolve(found, r.live)
	}
	return nil
}

func findField(v view.Value, name string) (found view.Value) {
	for part := range v.Parts(0) {
		switch {
		case part.Field == name:
			return part.Value
		case found != nil:
		case strings.EqualFold(part.Field, name):
			found = part.Value
		case isEmbedded(part):
			found = findField(part.Value, name)
		}
	}
	return found
}

// cutField splits a path after its first field's name.
func cutField(path string) (name, rest string) {
	path = strings.TrimPrefix(path, ".")
	if i := strings.IndexAny(path, ".["); i >= 0 {
		return path[:i], path[i:]
	}
	return path, ""
}

// descend returns the part of v at a path such as Bag["gems"][2].X, or nil.
func descend(v view.Value, path string) view.Value {
	for path != "" && v != nil {
		v, path = followStep(v, path)
	}
	return v
}

// missingField is a path that asks a value for a part of a sort that it cannot have.
type missingField struct{ parent, problem string }

// Error follows the name of the object's type.
func (e *missingField) Error() string { return e.parent + " " + e.problem }

// follow is descend for a path that a person typed. It gives nil and no error for a part
// that only this value lacks: behind nil, past the end of a list or under an absent key.
// dynamic says that an interface lay on the way, so that other objects may differ.
func follow(v view.Value, path string) (part view.Value, dynamic bool, err error) {
	if name, rest := cutField(path); v.Kind() != view.Struct && strings.EqualFold(name, soleField) {
		path = rest
	}
	for rest := path; ; {
		dynamic = dynamic || v.DynamicType() != ""
		if rest == "" {
			return v, dynamic, nil
		}
		next, after := followStep(v, rest)
		if next != nil {
			v, rest = next, after
			continue
		}
		if problem := stepProblem(v, rest); problem != "" {
			parent := strings.TrimSuffix("."+strings.TrimPrefix(path[:len(path)-len(rest)], "."), ".")
			err = &missingField{parent, problem}
		}
		return nil, dynamic, err
	}
}

// stepProblem says why no value of v's type has the first step of a path, if none has.
func stepProblem(v view.Value, path string) string {
	name, _ := cutField(path)
	switch kind := storedKind(v).ViewKind(); {
	case kind == view.Pointer || kind == view.Interface:
		return ""
	case kind == view.Struct && name != "":
		return fmt.Sprintf("has no field %s: its fields are %s. To search for text, put it in quotes", name, fieldNames(v))
	case kind == view.Handle:
		return "is a handle, which a search does not follow: search the type that it leads to"
	case !kind.HasParts():
		return fmt.Sprintf("is a %s, which has no parts: leave out %s", typeName(v), path)
	case kind == view.Struct:
		return "is a struct, which takes no index: its fields are " + fieldNames(v)
	case name != "":
		return fmt.Sprintf("has no field %s: choose one of its items first, in square brackets", name)
	case kind != view.Map:
		if m := indexStep.FindStringSubmatch(path); m == nil || m[2] != "" && v.Kind() != view.Nil && v.Len() > 0 && view.Columns(v) == 0 {
			return "is a list or a grid: its index is a whole number from 0 up, and a grid's is x,y"
		}
	}
	if m, ok := asSortedMap(v); ok {
		if _, _, err := cutKey(m, path); err != nil {
			return fmt.Sprint("has no such key: ", err)
		}
	}
	return ""
}

// fieldNames lists a struct's fields for a message.
func fieldNames(v view.Value) string {
	var names []string
	for _, f := range fields(v) {
		if len(names) == maxColumns {
			return strings.Join(names, ", ") + " and more"
		}
		names = append(names, f.Field)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// followStep returns the part of v that the path's first step names, or nil.
func followStep(v view.Value, path string) (next view.Value, rest string) {
	if m, ok := asSortedMap(v); ok {
		key, rest, err := cutKey(m, path)
		if err != nil {
			return nil, ""
		}
		if at := (plan.Container{Type: m.Type, At: m.At}).Find(key); at != nil {
			return resolve(&plan.View{Schema: m.Schema, Type: m.Type.Elem, At: at}, v.(*resolved).live), rest
		}
		return nil, ""
	}
	switch v.Kind() {
	case view.Struct:
		if path[0] == '[' && isGrid(v) {
			return cellsOf(v), path
		}
		name, rest := cutField(path)
		return field(v, name), rest
	case view.Array, view.Slice:
		if index, rest, ok := cutIndex(v, path); ok {
			return view.PartAt(v, index), rest
		}
	case view.Map:
		for part := range v.Parts(0) {
			if rest, ok := strings.CutPrefix(path, part.String()); ok {
				return part.Value, rest
			}
		}
	case view.Nil, view.Bool, view.Number, view.String, view.Handle, view.Other, view.Pointer, view.Interface:
	}
	return nil, ""
}
