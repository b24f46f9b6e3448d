package savejson

import (
	"fmt"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// schemaWriter keeps names in lists and never in keys, so that a tool that sorts
// or recases keys leaves the schema as it was.
type schemaWriter struct {
	*writer
	*savefile.Schema
	uses    map[*savefile.Type]int
	numbers map[*savefile.Type]int // of the types that are used more than once
}

func (w *writer) schema(s *savefile.Schema, line func()) {
	sw := schemaWriter{w, s, map[*savefile.Type]int{}, map[*savefile.Type]int{}}
	for _, d := range s.Decls {
		sw.count(d.Type)
	}
	for _, d := range s.Decls {
		line()
		w.put(`{"name": `)
		w.quote(d.Name)
		fmt.Fprintf(w, `, "role": %q, "version": %d, "type": `, savefile.RoleName(d.Role), d.Version)
		sw.definition(d.Type)
		if d.Default != nil {
			w.put(`, "default": `)
			w.value(savefile.Value{Schema: s, Type: d.Type, Data: d.Default})
		}
		w.put("}")
	}
}

func (w *schemaWriter) count(t *savefile.Type) {
	for part := range t.Parts {
		if !part.Indexed() {
			continue
		}
		if w.uses[part]++; w.uses[part] == 1 {
			w.count(part)
		}
	}
}

func (w *schemaWriter) reference(t *savefile.Type) {
	switch {
	case t.Decl != nil:
		w.put(`{"named": `)
		w.quote(t.Decl.Name)
		w.put("}")
	case w.numbers[t] > 0:
		fmt.Fprintf(w, `{"same": %d}`, w.numbers[t])
	default:
		w.definition(t)
	}
}

func (w *schemaWriter) definition(t *savefile.Type) {
	browser.Unwind()
	if t.Basic() >= 0 {
		w.quote(t.Form())
		return
	}
	w.put("{")
	if w.uses[t] > 1 {
		w.numbers[t] = len(w.numbers) + 1
		fmt.Fprintf(w, `"number": %d, `, w.numbers[t])
	}
	switch t.Kind {
	case plan.Array:
		fmt.Fprintf(w, `"length": %d, `, t.Len)
	case plan.Map:
		w.put(`"key": `)
		w.reference(t.Key)
		w.put(", ")
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
		plan.Time, plan.Handle, plan.Struct, plan.Slice, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
	}
	fmt.Fprintf(w, "%q: ", t.Form())
	switch {
	case t.Elem != nil:
		w.reference(t.Elem)
	case t.Kind == plan.Struct:
		w.list(len(t.Fields), func(i int) {
			w.put("[")
			w.quote(t.Fields[i].Name)
			w.put(", ")
			w.reference(t.Fields[i].Type)
			w.put("]")
		})
	case t.Kind == plan.Interface:
		w.list(len(t.Accepts), func(i int) { w.tag(t.Accepts[i]) })
	case t.Poly:
		w.list(len(t.Accepts), func(i int) { w.quote(w.Objects[t.Accepts[i]-1].Name) })
	default:
		w.quote(w.Objects[t.Accepts[0]-1].Name)
	}
	w.put("}")
}

func (w *schemaWriter) tag(tag int) {
	if w.Tagged(tag).Kind != plan.Pointer {
		w.quote(w.TagDecl(tag).Name)
		return
	}
	w.put(`{"pointer": `)
	w.quote(w.TagDecl(tag).Name)
	w.put("}")
}

func (w *writer) list(n int, item func(i int)) {
	w.put("[")
	for i := range n {
		w.put(comma(i))
		item(i)
	}
	w.put("]")
}
