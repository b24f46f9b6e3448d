package inspect

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

var errNoField = errors.New("the object has no such field now")

// edit sets one field from text. It works on a copy of the object, so a bad edit
// leaves no trace.
func (r *request) edit() error {
	return r.modify(func(t *worldTimeline) error {
		if r.chooseKey(); r.key != t.world.Tick() {
			tick := r.key
			if n, err := t.distance(tick); err == nil {
				tick = t.tickAgo(n)
			}
			return errorWithStatus(http.StatusConflict, "the past cannot be edited: go to the present, or rewind to tick %d first", tick)
		}
		name, path := r.form.Get("id"), r.form.Get("path")
		e := editor{t.source(0), r.form.Get("text")}
		id, err := parseID(e.source, name)
		if err != nil {
			return err
		}
		table, slot := t.world.Locate(id)
		if table == nil {
			return errorWithStatus(http.StatusConflict, "%s has been destroyed, so it cannot be edited", name)
		}
		typ := table.Decl().Type
		draft, copier := typ.New(), plan.Copier{Schema: t.world.Schema()}
		if fault := copier.Copy(typ, draft, table.At(slot)); fault != nil {
			return errorWithStatus(http.StatusConflict, "%s cannot be edited: %w", name, fault.In(table.Decl().Name))
		}
		if err := e.set(typ, draft, path); err != nil {
			return errorWithStatus(http.StatusBadRequest, "%s%s was not changed: %w", table.Decl().Name, path, err)
		}
		r.ahead.stateChanged()
		table.BeforeWrite(slot)
		typ.Value(table.At(slot)).Set(typ.Value(draft))
		return nil
	})
}

type editor struct {
	source *worldSource
	text   string
}

// set follows a path from the value at p, and parses the text into its end.
func (e editor) set(t *plan.Type, p unsafe.Pointer, path string) error {
	switch t.Kind {
	case plan.Pointer:
		if to := *(*unsafe.Pointer)(p); to != nil {
			return e.set(t.Elem, to, path)
		}
	case plan.Interface:
		// Copies share a box that holds no pointer, so this one needs its own.
		if dynamic, old := t.Dynamic(p); dynamic != nil {
			fresh := dynamic.New()
			dynamic.Value(fresh).Set(dynamic.Value(old))
			err := e.set(dynamic, fresh, path)
			t.Value(p).Set(dynamic.Value(fresh))
			return err
		}
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
		plan.Time, plan.Handle, plan.Array, plan.Struct, plan.Slice, plan.Map, plan.Grid, plan.List, plan.SortedMap:
	}
	if path == "" {
		return e.parse(t, p)
	}
	switch t.Kind {
	case plan.Struct:
		name, rest := cutField(path)
		for _, f := range t.Fields {
			if f.Name == name && !f.Skip {
				return e.set(f.Type, unsafe.Add(p, f.Offset), rest)
			}
		}
	case plan.Array, plan.Slice:
		if index, rest, ok := cutIndex(e.source.resolve(t, p), path); ok {
			return e.set(t.Elem, t.Value(p).Index(index).Addr().UnsafePointer(), rest)
		}
	case plan.Grid, plan.List, plan.SortedMap:
		return e.setElement(t, p, path)
	case plan.Map:
		for _, entry := range t.Entries(p) {
			if rest, ok := strings.CutPrefix(path, view.Step{Key: e.source.resolve(t.Key, entry.Key)}.String()); ok {
				err := e.set(t.Elem, entry.Value, rest)
				t.Value(p).SetMapIndex(t.Key.Value(entry.Key), t.Elem.Value(entry.Value))
				return err
			}
		}
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
		plan.Time, plan.Handle, plan.Pointer, plan.Interface:
	}
	return errNoField
}

func isEditable(v view.Value) bool {
	m, ok := inMemory(v)
	if !ok {
		return false
	}
	kind := m.Type.Kind.ViewKind() // of its type, since a nil handle can be edited and a nil slice cannot
	return !kind.HasParts() && kind != view.Pointer && kind != view.Interface
}

// setElement changes one element or entry of a container, by way of a copy of it. The path
// goes on from the container, or from a Grid's Cells.
func (e editor) setElement(t *plan.Type, p unsafe.Pointer, path string) error {
	c, draft := plan.Container{Type: t, At: p}, t.Elem.New()
	if t.Kind == plan.SortedMap {
		key, rest, err := cutKey(&plan.View{Schema: e.source.world.Schema(), Type: t, At: p}, path)
		if err != nil {
			return err
		}
		if c.Find(key) == nil {
			return errNoField
		}
		t.Elem.Value(draft).Set(t.Elem.Value(c.Find(key)))
		err = e.set(t.Elem, draft, rest)
		c.Put(key, draft)
		return err
	}
	list := e.source.resolve(t, p)
	if t.Kind == plan.Grid {
		if path == ".Width" || path == ".Height" {
			return errors.New("a grid's size cannot be edited")
		}
		list, path = cellsOf(list), strings.TrimPrefix(path, ".Cells")
	}
	index, rest, ok := cutIndex(list, path)
	if !ok {
		return errNoField
	}
	t.Elem.Value(draft).Set(t.Elem.Value(c.Get(index)))
	err := e.set(t.Elem, draft, rest)
	c.Set(index, draft)
	return err
}

func (e editor) parse(t *plan.Type, p unsafe.Pointer) error {
	if err := parseValue(e.source.world.Schema(), t, p, e.text); err != nil || t.Kind != plan.Handle {
		return err
	}
	if id := *(*plan.ID)(p); id != 0 && !isAlive(e.source, id) {
		return fmt.Errorf("%s is not alive: give a live object, or nil", nameOf(e.source, id))
	}
	return nil
}
