package inspect

import (
	"cmp"
	"math/big"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// term is one word of a search: text to find anywhere in an object, or a test of
// one field, such as Health<10.
type term struct {
	path, op, text string
	lower          string
	textOnly       bool // it cannot occur in a number, a time or a handle
}

var (
	queryWord = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|\S)+`)
	fieldTest = regexp.MustCompile(`(?s)^([\pL_](?:[\pL\d_.]|\[(?:"(?:[^"\\]|\\.)*"|[^\]])*\])*)(!=|<=|>=|==|[=<>:])(.*)$`)
)

func parseQuery(query string) (terms []term) {
	for _, word := range queryWord.FindAllString(query, -1) {
		t := term{text: word}
		if m := fieldTest.FindStringSubmatch(word); m != nil {
			t = term{path: m[1], op: m[2], text: m[3]}
		}
		if plain, err := strconv.Unquote(t.text); err == nil && t.text[0] == '"' {
			t.text = plain
		}
		t.lower = strings.ToLower(t.text)
		t.textOnly = !strings.ContainsAny(t.text, "0123456789#") && t.lower != "nan" && strings.TrimLeft(t.lower, "+-") != "inf"
		terms = append(terms, t)
	}
	return terms
}

// checkField tells a misspelt field from a search that finds nothing. Only the first
// step is known to be the same in all of a type's objects.
func checkField(typeName string, sample view.Value, path string) error {
	if name, _ := cutField(path); name != "" && sample.Kind() == view.Struct && field(sample, name) == nil {
		return errorWithStatus(http.StatusBadRequest, "%s has no field %s: check its spelling, or put text to search for in quotes", typeName, name)
	}
	return nil
}

func (t term) matches(s source, id plan.ID, object view.Value) bool {
	if t.op == "" {
		return strings.Contains(t.text, "#") && t.within(nameOf(s, id)) || t.foundIn(object)
	}
	v := descend(object, t.path)
	switch {
	case v == nil:
		return false
	case t.op == ":":
		return t.foundIn(v)
	}
	order, comparable := t.order(s, v)
	switch t.op {
	case "!=":
		return !comparable || order != 0
	case "<":
		return comparable && order < 0
	case "<=":
		return comparable && order <= 0
	case ">":
		return comparable && order > 0
	case ">=":
		return comparable && order >= 0
	}
	return comparable && order == 0
}

func (t term) within(text string) bool { return strings.Contains(strings.ToLower(text), t.lower) }

// foundIn looks in v's strings and the names of what its interfaces hold, and unless
// the term is textOnly in all its other values too.
func (t term) foundIn(v view.Value) (found bool) {
	if m, ok := inMemory(v); ok && t.textOnly {
		return v.DynamicType() != "" && t.within(v.DynamicType()) || t.foundInText(m)
	}
	// This runs for every object, so it resolves each part on the stack, not the heap.
	view.Walk(v.(*resolved).declared, maxDepth, func(declared view.Value, _ view.Path) view.Action {
		var part resolved
		kind := part.set(declared, nil).Kind()
		found = t.within(part.DynamicType()) || (kind == view.String || !t.textOnly && !kind.HasParts()) && t.within(part.Text())
		switch {
		case found:
			return view.Stop
		case kind.HasParts():
			return view.Enter
		}
		return view.Pass
	})
	return found
}

// foundInText is foundIn for a textOnly term and a value in memory. It is several
// times as fast, since it allocates nothing and skips whatever holds no pointer.
func (t term) foundInText(m *plan.View) (found bool) {
	// A pointer cycle only cuts the search short.
	_ = m.Schema.Visit(m.Type, m.At, func(typ *plan.Type, p unsafe.Pointer, _ *plan.Path) bool {
		if part := (plan.View{Schema: m.Schema, Type: typ, At: p}); part.Kind() == view.String {
			found = found || t.within(part.Text())
		} else if part.Kind() == view.Interface {
			found = found || t.within(part.DynamicType())
		}
		return typ.Pointers && !found
	})
	return found
}

// order compares v with the term's text. A list or a map stands for its length.
func (t term) order(s source, v view.Value) (order int, ok bool) {
	switch k := v.Kind(); {
	case v.DynamicType() != "" && strings.EqualFold(strings.TrimPrefix(v.DynamicType(), "*"), strings.TrimPrefix(t.text, "*")):
		return 0, true
	case k == view.Slice || k == view.Map:
		return compareNumbers(strconv.Itoa(v.Len()), t.text)
	case k == view.Nil && t.lower != "nil":
		return compareNumbers("0", t.text)
	case k == view.Struct:
		return 0, false
	case k == view.Handle && t.lower == "dead":
		return 0, !isAlive(s, handleOf(v).id)
	case k == view.Number && v.Text() != t.text:
		return compareNumbers(v.Text(), t.text)
	}
	return strings.Compare(strings.ToLower(v.Text()), t.lower), true
}

func compareNumbers(a, b string) (order int, ok bool) {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil || x != x || y != y {
		return 0, false
	}
	// Floats cannot tell large integers apart.
	if x == y && (x >= 1<<53 || x <= -1<<53) {
		exactA, okA := new(big.Int).SetString(a, 10)
		exactB, okB := new(big.Int).SetString(b, 10)
		if okA && okB {
			return exactA.Cmp(exactB), true
		}
	}
	return cmp.Compare(x, y), true
}
