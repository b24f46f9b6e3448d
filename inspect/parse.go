package inspect

// This file turns what a person typed into a value in memory: a field's new value, or
// the key of a Map. It reads only the schema, so any goroutine may call it.

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/biota/biota/fixed"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// parseValue sets the value at p, which has no parts.
func parseValue(schema *plan.Schema, t *plan.Type, p unsafe.Pointer, typed string) error {
	v, text, width := t.Value(p), strings.TrimSpace(typed), 8*int(t.Size)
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
		want, parsed = "a whole Go string literal: close the quotes, or leave both out", typed
		if strings.HasPrefix(text, `"`) {
			parsed, err = strconv.Unquote(text)
		}
	case plan.Handle:
		return parseHandle(schema, t, (*plan.ID)(p), text)
	case plan.Def:
		return parseDef(schema.CatalogOf(t), p, text)
	case plan.Refused, plan.Array, plan.Struct, plan.Slice, plan.Map, plan.Pointer, plan.Interface, plan.Grid, plan.List, plan.SortedMap:
		return fmt.Errorf("a %s cannot be typed in: edit a number, string, bool, time, handle or Def within it", goTypeName(t))
	}
	if err != nil {
		return fmt.Errorf("%s is not %s", quote(typed, maxBriefText), want)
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

// parseHandle does not ask whether the object is alive.
func parseHandle(schema *plan.Schema, t *plan.Type, to *plan.ID, text string) error {
	if text == "nil" {
		*to = 0
		return nil
	}
	id, err := parseIDWith(text, func(name string) int {
		return 1 + slices.IndexFunc(schema.Objects, func(d *plan.Decl) bool { return d.Name == name })
	})
	switch {
	case err != nil:
		return err
	case !t.Accepts(schema.DeclOf(id)):
		return fmt.Errorf("%s is of the wrong type for a %s", text, goTypeName(t))
	}
	*to = id
	return nil
}

// parseDef takes an entry's name or alias, bare or in quotes, or nil.
func parseDef(catalog *plan.Catalog, p unsafe.Pointer, text string) error {
	name, err := strconv.Unquote(text)
	if err != nil || text[0] != '"' {
		name = text
	}
	entry, _ := catalog.Find(name)
	if text == "nil" || text == `""` {
		entry = nil
	} else if entry == nil {
		return notInCatalog(catalog, name)
	}
	plan.SetDef(p, entry)
	return nil
}

const maxChoices = 20

// notInCatalog lists the choices, and of a long catalog those that start most like the name.
func notInCatalog(catalog *plan.Catalog, name string) error {
	lower := strings.ToLower(name)
	likeness := func(choice string) (n int) {
		choice = strings.ToLower(choice)
		if strings.Contains(choice, lower) {
			return len(lower)
		}
		for n < min(len(choice), len(lower)) && choice[n] == lower[n] {
			n++
		}
		return n
	}
	var choices []string
	for _, e := range catalog.Entries() {
		choices = append(choices, e.Name)
	}
	more := ""
	if len(choices) > maxChoices {
		slices.SortStableFunc(choices, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
		choices, more = choices[:maxChoices], fmt.Sprintf(" and %d more", len(choices)-maxChoices)
	}
	return fmt.Errorf("%s is not in the catalog %s: give one of %s%s", quote(name, maxBriefText), catalog.Name, strings.Join(append([]string{"nil"}, choices...), ", "), more)
}

var (
	keyWord   = regexp.MustCompile(`^(?:` + quotedSyntax + `|[^,}\]]*)`)
	keyHandle = regexp.MustCompile(`^(?:nil\b|.*?#\d+\.\d+)`) // whose type's name may hold anything
)

// parseKey sets the key at p from the start of text, where it is written as in a path.
func parseKey(schema *plan.Schema, t *plan.Type, p unsafe.Pointer, text string) (rest string, err error) {
	text = strings.TrimSpace(text)
	key := &plan.View{Schema: schema, Type: t, At: p}
	if !t.Kind.ViewKind().HasParts() {
		word := keyWord.FindString(text)
		if t.Kind == plan.Handle {
			word = cmp.Or(keyHandle.FindString(text), word)
		}
		return strings.TrimSpace(text[len(word):]), parseValue(schema, t, p, word)
	}
	rest, ok := strings.CutPrefix(text, "{")
	for part := range key.Parts(0) {
		if ok && part.Index > 0 {
			rest, ok = strings.CutPrefix(rest, ",")
		}
		if !ok {
			break
		}
		field := part.Value.(*plan.View)
		if rest, err = parseKey(schema, field.Type, field.At, rest); err != nil {
			return "", err
		}
	}
	if rest, closed := strings.CutPrefix(rest, "}"); ok && closed {
		return strings.TrimSpace(rest), nil
	}
	return "", fmt.Errorf("a key is written like %s", resolve(&plan.View{Schema: schema, Type: t, At: t.New()}, nil))
}

// cutKey splits a path after its first step, which is a key of the Map m.
func cutKey(m *plan.View, path string) (key unsafe.Pointer, rest string, err error) {
	key = m.Type.Key.New()
	if rest, err = parseKey(m.Schema, m.Type.Key, key, strings.TrimPrefix(path, "[")); err != nil {
		return nil, "", err
	}
	if rest, closed := strings.CutPrefix(rest, "]"); closed && strings.HasPrefix(path, "[") {
		return key, rest, nil
	}
	return nil, "", fmt.Errorf("%s is not one key in square brackets", quote(path, maxBriefText))
}

var indexStep = regexp.MustCompile(`^\[\s*(\d+)\s*(?:,\s*(\d+)\s*)?\]`)

// cutIndex splits a path after its first step, which leads into a list: an index, or x,y
// among a grid's cells. It returns false unless the list has that element.
func cutIndex(list view.Value, path string) (index int, rest string, ok bool) {
	m := indexStep.FindStringSubmatch(path)
	if m == nil {
		return 0, "", false
	}
	index, err := strconv.Atoi(m[1])
	if m[2] != "" {
		columns := view.Columns(list)
		y, badY := strconv.Atoi(m[2])
		if badY != nil || index >= columns || y >= list.Len()/columns {
			return 0, "", false
		}
		index += y * columns
	}
	return index, path[len(m[0]):], err == nil && index < list.Len()
}
