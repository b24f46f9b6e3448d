package savejson

// A person writes an enum by its name and a duration as "1.5s". Only the Go type can read
// such text, so it is parsed into a Go value, which is then encoded. Whatever a save can
// hold keeps its meaning: a quoted number is a number, and a string in a file that has its
// own schema is taken as it is.

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// textForm parses text into the zero value that p points at.
type textForm func(p reflect.Value, text string) error

// fromText appends the value that the string n spells, and reports whether t has such a
// form. If not, n is read in the ordinary way.
func (r *reader) fromText(n node, t *savefile.Type) bool {
	switch {
	case t.Handles || t.Kind == plan.Time || t.Kind == plan.Fixed || t.Kind == plan.Pointer:
		return false
	case t.Kind == plan.String && r.game == nil && !r.ownSchema && r.unchecked != nil:
		r.unchecked.Strings = true
		return false
	case t.Kind == plan.String && (r.ownSchema || r.game == nil) || r.isPlain(n, t):
		return false
	case t.Plan == nil:
		return r.textWithoutType(n, t)
	}
	parse := r.textFormOf(t)
	if parse == nil {
		return false
	}
	p := reflect.New(t.Plan.Go)
	if err := withoutPanic(func() error { return parse(p, r.name(n)) }); err != nil {
		const longest = 300 // the cause may quote all of the text
		r.fail(n, "is %s: %s", r.excerpt(n), EscapeControls(fmt.Sprintf("%.*s", longest, err)))
	}
	encoder := plan.Encoder{Schema: r.game}
	var f *plan.Fault
	if r.out, f = encoder.Append(r.out, t.Plan, p.UnsafePointer()); f != nil {
		r.fail(n, "is %s, which gives a value that cannot be stored: %w", r.excerpt(n), f)
	}
	must(r.budget.Check(int64(len(r.out))))
	return true
}

// isPlain reports whether the string n is a quoted number or bool, where t takes one.
func (r *reader) isPlain(n node, t *savefile.Type) bool {
	switch {
	case t.Kind == plan.Bool:
		text := r.literal(n, "")
		return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	case t.Kind == plan.Float:
		_, err := strconv.ParseFloat(r.literal(n, ""), 64)
		return !errors.Is(err, strconv.ErrSyntax)
	case isNumber(t) || t.Kind == plan.Slice && t.Elem.MinSize == 0:
		text := r.literal(n, "")
		_, err := strconv.ParseInt(text, 10, 64)
		return err == nil || exponential().MatchString(text)
	}
	return false
}

// textWithoutType is fromText where the Go type is not known.
func (r *reader) textWithoutType(n node, t *savefile.Type) bool {
	if r.leaveToGame(n, "is %s, and its type is %s", r.excerpt(n), t.Form()) {
		var err error
		r.out, err = r.schema.AppendDefault(r.out, t, nil, r.budget)
		must(err)
		return true
	}
	if r.game == nil {
		r.fail(n, "is %s, and its type is %s: write it as a save does, since only the game can read a name or a duration", r.excerpt(n), t.Form())
	}
	r.fail(n, "is %s, and its type is %s in the file's own schema, which is not the game's: write it as a save does, or load and save the file before you edit it", r.excerpt(n), t.Form())
	return false
}

func (r *reader) textFormOf(t *savefile.Type) textForm {
	form, ok := r.textForms[t]
	if ok {
		return form
	}
	switch pointer := reflect.PointerTo(t.Plan.Go); {
	case t.Plan.Go == reflect.TypeFor[time.Duration]():
		form = parseDuration
	case holdsOldVersion(t, map[*savefile.Type]bool{}): // which the Go value does not
	case pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		form = func(p reflect.Value, text string) error {
			return p.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
		}
	case (t.Kind == plan.Int || t.Kind == plan.Uint) && pointer.Implements(reflect.TypeFor[fmt.Stringer]()):
		form = enumOf(t.Plan.Go).parse
	}
	if r.textForms == nil {
		r.textForms = map[*savefile.Type]textForm{}
	}
	r.textForms[t] = form
	return form
}

// holdsOldVersion reports whether the file's "versions" has changed a part of t.
func holdsOldVersion(t *savefile.Type, seen map[*savefile.Type]bool) bool {
	seen[t] = true
	for part := range t.Parts {
		if d := part.Decl; d != nil && d.Version != d.Plan.Version || !seen[part] && holdsOldVersion(part, seen) {
			return true
		}
	}
	return false
}

// splitNumber finds a space that is not beside a unit, as in "1 30s", which is not 130s.
var splitNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\d.] +[\d.]`) })

func parseDuration(p reflect.Value, text string) error {
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || splitNumber().MatchString(text) {
		return errors.New(`give a duration such as "1.5s" or "2m30s", in h, m, s, ms, us or ns`)
	}
	p.Elem().SetInt(int64(d))
	return nil
}

// enum is the values of an integer type, by what its String method calls them. Go keeps
// no list of a type's constants, so it holds those from -128 to 255.
type enum map[string][]int

func enumOf(t reflect.Type) enum {
	e, p := enum{}, reflect.New(t)
	add := func(i int) {
		p.Elem().Set(reflect.ValueOf(i).Convert(t))
		_ = withoutPanic(func() error { // String may index a list of names
			name := p.Interface().(fmt.Stringer).String()
			shared := i < 0 && e[name] != nil && e[name][0] >= 0 // a String that expects no negative value may give it any name
			if name != "" && !shared && !strings.HasSuffix(name, fmt.Sprintf("(%d)", i)) {
				e[name] = append(e[name], i)
			}
			return nil
		})
	}
	signed := p.Elem().CanInt()
	for i := 0; i <= math.MaxUint8 && (!signed || !p.Elem().OverflowInt(int64(i))); i++ {
		add(i)
	}
	for i := -1; signed && i >= math.MinInt8; i-- {
		add(i)
	}
	return e
}

// sameSigns reports whether two names agree in a dash at either end, which joins no words:
// "-X" is not "X", nor "B-" "B".
func sameSigns(a, b string) bool {
	return strings.HasPrefix(a, "-") == strings.HasPrefix(b, "-") && strings.HasSuffix(a, "-") == strings.HasSuffix(b, "-")
}

func (e enum) parse(p reflect.Value, text string) error {
	values := e[text]
	if values == nil {
		for name, more := range e {
			if looselyEqual(name, text) && sameSigns(name, text) {
				values = append(values, more...)
			}
		}
		slices.Sort(values)
	}
	switch {
	case len(values) > 1:
		return fmt.Errorf("that could mean %d or %d: write the number, or give %s an UnmarshalText method", values[0], values[1], p.Type().Elem())
	case len(values) == 0:
		rank := func(name string) int { return max(2*e[name][0], -2*e[name][0]-1) } // nearest 0 first, since the list may be cut short
		names := slices.SortedFunc(maps.Keys(e), func(a, b string) int { return rank(a) - rank(b) })
		return fmt.Errorf("give a number, or one of %s", listNames(len(names), func(i int) string { return names[i] }))
	}
	p.Elem().Set(reflect.ValueOf(values[0]).Convert(p.Type().Elem()))
	return nil
}

// withoutPanic turns a panic in the game's code into an error, since a file caused it.
func withoutPanic(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading it made the game's code panic: %v", cause)
		}
	}()
	return f()
}
