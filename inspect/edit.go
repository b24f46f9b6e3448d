package inspect

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/biota/biota/fixed"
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
		list := t.Value(p)
		if index, rest, ok := cutIndex(path, list.Len()); ok {
			return e.set(t.Elem, list.Index(index).Addr().UnsafePointer(), rest)
		}
	case plan.Map:
		for _, entry := range t.Entries(p) {
			if rest, ok := strings.CutPrefix(path, view.Step{Key: e.source.resolve(t.Key, entry.Key)}.String()); ok {
				err := e.set(t.Elem, entry.Value, rest)
				t.Value(p).SetMapIndex(t.Key.Value(entry.Key), t.Elem.Value(entry.Value))
				return err
			}
		}
	case plan.Refused, plan.Def, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
		plan.Time, plan.Handle, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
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

func (e editor) parse(t *plan.Type, p unsafe.Pointer) error {
	v, text, width := t.Value(p), strings.TrimSpace(e.text), 8*int(t.Size)
	var parsed any
	var err error
	var want string
	switch t.Kind {
	case plan.Bool:
		want = "true or false"
		parsed, err = strconv.ParseBool(text)
	case plan.Int:
		want = fmt.Sprintf("a whole number from %d to %d", int64(math.MinInt64)>>(64-width), int64(math.MaxInt64)>>(64-width))
		parsed, err = strconv.ParseInt(text, base(text), width)
		if err != nil && t.Go == reflect.TypeFor[time.Duration]() {
			want = "a duration such as 1.5s, or a whole number of nanoseconds"
			parsed, err = time.ParseDuration(text)
		}
	case plan.Uint:
		want = fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-width))
		parsed, err = strconv.ParseUint(text, base(text), width)
	case plan.Float:
		want = fmt.Sprintf("a number that fits a float%d", width)
		parsed, err = strconv.ParseFloat(text, width)
	case plan.Complex:
		want = "a complex number, such as 1+2i"
		parsed, err = strconv.ParseComplex(text, width)
	case plan.Fixed:
		want = "a decimal number between -2147483648 and 2147483648"
		parsed, err = fixed.Parse(text)
	case plan.Time:
		want = "a time such as 2030-01-31T12:00:00Z"
		var at time.Time
		at, err = time.Parse(time.RFC3339Nano, text)
		parsed = at.UTC()
	case plan.String:
		want, parsed = "a whole Go string literal: close the quotes, or leave both out", e.text
		if strings.HasPrefix(text, `"`) {
			parsed, err = strconv.Unquote(text)
		}
	case plan.Handle:
		return e.parseHandle(t, (*plan.ID)(p), text)
	case plan.Refused, plan.Def, plan.Array, plan.Struct, plan.Slice, plan.Map, plan.Pointer, plan.Interface,
		plan.Grid, plan.List, plan.SortedMap:
		return fmt.Errorf("a %s cannot be typed in: edit a number, string, bool, time or handle within it", goTypeName(t))
	}
	if err != nil {
		return fmt.Errorf("%s is not %s", quote(e.text, maxBriefText), want)
	}
	v.Set(reflect.ValueOf(parsed).Convert(t.Go))
	return nil
}

// base allows 0x and 0b, but does not take 010 for 8.
func base(number string) int {
	if strings.ContainsAny(number, "xXbB") {
		return 0
	}
	return 10
}

func (e editor) parseHandle(t *plan.Type, to *plan.ID, text string) error {
	if text == "nil" {
		*to = 0
		return nil
	}
	id, err := parseID(e.source, text)
	switch {
	case err != nil:
		return err
	case !t.Accepts(e.source.world.Schema().DeclOf(id)):
		return fmt.Errorf("%s is of the wrong type for a %s", text, goTypeName(t))
	case !isAlive(e.source, id):
		return fmt.Errorf("%s is not alive: give a live object, or nil", text)
	}
	*to = id
	return nil
}
