package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

const maxNamesListed = 12

// operand is the text that a field is compared with, read once as each thing that it
// could be.
type operand struct {
	text, lower string
	number      *exactNumber // nil if it is none, like the next two
	duration    *exactNumber // in nanoseconds
	time        *time.Time
	id          plan.ID // once it has been compared with a handle

	// The catalog in which it was last looked up, and what it is there.
	catalog *plan.Catalog
	entry   *plan.CatalogEntry

	// The names that it has been compared with, and whether it was one of them.
	names     []string
	nameFound bool
}

// A time may be cut short, and is then in UTC. Parse allows a fraction after the seconds.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly, "2006-01", "2006"}

func newOperand(text string) operand {
	o := operand{text: text, lower: strings.ToLower(text), number: parseNumber(text)}
	if d, err := time.ParseDuration(text); err == nil {
		o.duration = parseNumber(strconv.FormatInt(int64(d), 10))
	}
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			o.time = &at
		}
	}
	return o
}

// exactNumber keeps the digits that a float64 loses, as those of integers above 2^53.
type exactNumber struct {
	near  float64
	exact *big.Float
}

func parseNumber(text string) *exactNumber {
	exact, _, err := big.ParseFloat(text, 0, 128, big.ToNearestEven)
	if err != nil {
		return nil
	}
	near, _ := exact.Float64()
	return &exactNumber{near, exact}
}

// holds reports whether "number op n" is true. NaN is only ever unequal.
func (n *exactNumber) holds(number, op string) bool {
	near, _ := strconv.ParseFloat(number, 64)
	switch {
	case math.IsNaN(near):
		return op == "!="
	case near == n.near && len(number) > 15:
		return holds(parseNumber(number).exact.Cmp(n.exact), op)
	}
	return holds(cmp.Compare(near, n.near), op)
}

// holds reports whether the result of a comparison satisfies an operator.
func holds(order int, op string) bool {
	switch op {
	case "!=":
		return order != 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	}
	return order == 0
}

func isOrdering(op string) bool { return op[0] == '<' || op[0] == '>' }

// equality is the result of a test of a value that has no order.
func equality(same bool, op, what string) (bool, error) {
	if isOrdering(op) {
		return false, fmt.Errorf("is %s, which has no order: use = or !=", what)
	}
	return same != (op == "!="), nil
}

// compare reports whether "v op operand" is true. An error's text follows the field's path.
func (o *operand) compare(s source, v view.Value, op string) (bool, error) {
	if held := v.DynamicType(); held != "" {
		same := strings.EqualFold(strings.TrimPrefix(held, "*"), strings.TrimPrefix(o.text, "*"))
		if ok, err := o.compareValue(s, v, op); !same && (err == nil || isOrdering(op)) {
			o.nameFound = o.nameFound || ok != (op == "!=") // it is a value, and needs no hint
			return ok, err
		}
		o.noteName(strings.TrimPrefix(held, "*"), same)
		return equality(same, op, "an interface") // the text may name a type that only others hold
	}
	return o.compareValue(s, v, op)
}

func (o *operand) compareValue(s source, v view.Value, op string) (bool, error) {
	kind := storedKind(v)
	switch shown := kind.ViewKind(); {
	case o.lower == "nil" && (v.Kind() == view.Nil || mayBeNil(v)) && !isOrdering(op):
		return equality(v.Kind() == view.Nil, op, "")
	case kind == plan.Def && !isOrdering(op):
		return o.compareDef(v, op)
	case shown == view.Handle:
		return o.compareHandle(s, v, op)
	case v.Kind().HasParts() && strings.IndexAny(o.text, "{[") == 0:
		return equality(strings.EqualFold(withoutSpaces(summary(v, 0)), withoutSpaces(o.text)), op, "a list or a struct")
	case v.Kind() == view.Struct:
		return false, fmt.Errorf("is a struct: test one of its fields: %s", fieldNames(v))
	case shown.HasParts() && shown != view.Struct:
		return o.compareLength(v, op)
	case v.Kind() == view.Nil:
		return o.number != nil && o.number.holds("0", op) || o.number == nil && op == "!=", nil
	case shown == view.Number:
		return o.compareNumber(v, op)
	case shown == view.Bool && o.lower != "true" && o.lower != "false":
		return false, o.isNot("a bool", "true or false")
	case kind == plan.Time && o.time == nil:
		return false, o.isNot("a time", "one, such as 2030-01-31 or 2030-01-31T12:00:00.5Z")
	case kind == plan.Time:
		return holds(timeOf(v).Compare(*o.time), op), nil
	case kind == plan.Complex:
		want, err := strconv.ParseComplex(o.text, 128)
		if err != nil {
			return false, o.isNot("a complex number", "one, such as 1+2i")
		}
		have, _ := strconv.ParseComplex(v.Text(), 128)
		return equality(have == want, op, "a complex number")
	}
	return holds(strings.Compare(strings.ToLower(v.Text()), o.lower), op), nil
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }

func (o *operand) isNot(what, want string) error {
	return fmt.Errorf("is %s, and %s is not %s", what, quote(o.text, maxBriefText), want)
}

func (o *operand) compareLength(v view.Value, op string) (bool, error) {
	if o.number == nil {
		return false, o.isNot("compared by its length", "a number: to find text within it, use a colon")
	}
	if v.Kind() == view.Nil {
		return o.number.holds("0", op), nil
	}
	return o.number.holds(strconv.Itoa(v.Len()), op), nil
}

func (o *operand) compareHandle(s source, v view.Value, op string) (bool, error) {
	id := handleOf(v).id
	switch {
	case o.lower == "dead":
		return equality(id != 0 && !isAlive(s, id), op, "a handle")
	case o.lower == "nil" || o.id != 0:
	case !idSyntax.MatchString(o.text):
		return false, o.isNot("a handle", "nil, dead or one such as Critter#12.1")
	default:
		var err error
		o.id, err = parseIDWith(o.text, func(name string) int {
			return cmp.Or(typeNumber(s, name), 1+slices.IndexFunc(s.types(), func(t objectType) bool { return strings.EqualFold(t.name, name) }))
		})
		if err != nil {
			return false, fmt.Errorf("is a handle, and %s", err.Error()) // without its HTTP status
		}
	}
	return equality(id == o.id, op, "a handle")
}

// compareDef takes an entry's name in any case, or an alias.
func (o *operand) compareDef(v view.Value, op string) (bool, error) {
	m, _ := inMemory(v)
	if catalog := m.Schema.CatalogOf(m.Type); o.catalog != catalog {
		entries := catalog.Entries()
		entry, _ := catalog.Find(o.text)
		if i := slices.IndexFunc(entries, func(e *plan.CatalogEntry) bool { return strings.EqualFold(e.Name, o.text) }); entry == nil && i >= 0 {
			entry = entries[i]
		}
		if entry == nil && o.text != "" && o.lower != "nil" {
			return false, fmt.Errorf("is a Def, and %w", notInCatalog(catalog, o.text))
		}
		o.catalog, o.entry = catalog, entry
	}
	return equality(plan.DefAt(m.At) == o.entry, op, "")
}

// compareNumber takes a number to equal what a table shows for it, too. Its order is exact.
func (o *operand) compareNumber(v view.Value, op string) (bool, error) {
	text := v.Text()
	m, live := inMemory(v)
	switch {
	case !isOrdering(op) && (round(text) == o.text || strings.EqualFold(text, o.text)):
		return op != "!=", nil
	case o.number != nil:
		return o.number.holds(text, op), nil
	case o.lower == "nan":
		return equality(false, op, "compared with NaN")
	case !live && storedKind(v) != plan.Float && storedKind(v) != plan.Fixed:
		return false, o.isNot("a number", "one: a save does not hold the names of constants")
	case live && m.Type.Go == reflect.TypeFor[time.Duration]():
		if o.duration == nil {
			return false, o.isNot("a duration", "one, such as 1.5s")
		}
		return o.duration.holds(text, op), nil
	case !live || !traitsOf(m.Type).named:
		return false, o.isNot("a number", "one")
	case isOrdering(op):
		return false, errors.New("is ordered by its number: give one, or use = or != with a name")
	}
	return equality(o.isName(nameInMemory(m)), op, "")
}

// isName compares the text with a constant's name, and keeps that for a hint.
func (o *operand) isName(name string) bool {
	same := strings.EqualFold(name, o.text)
	o.noteName(name, same)
	return same
}

func (o *operand) noteName(name string, same bool) {
	if o.nameFound = o.nameFound || same; name != "" && len(o.names) < maxNamesListed && !slices.Contains(o.names, name) {
		o.names = append(o.names, name)
	}
}

// otherNames lists the names that the text was compared with, unless it was one of them.
func (o *operand) otherNames() string {
	if o.nameFound {
		return ""
	}
	return strings.Join(slices.Sorted(slices.Values(o.names)), ", ")
}
