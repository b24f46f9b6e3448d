package inspect

// A list or a map is shown a page at a time. This file finds where a page starts, and
// pairs its parts with what they were.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

const pageParts = 50

// pageOf returns a page of now's parts, each beside that of before, which may be nil. A
// struct's page is all its fields.
func pageOf(now, before view.Value, from int) (pairs []view.Pair) {
	if m, ok := asSortedMap(now); ok && before != nil {
		return pageOfSorted(plan.Container{Type: m.Type, At: m.At}, now, before, from)
	}
	for pair := range new(view.Differ).Pairs(now, before, from) {
		if now.Kind() != view.Struct && len(pairs) == pageParts {
			break
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// pageOfSorted puts the entries that have been deleted where they were, up to a page of them.
func pageOfSorted(c plan.Container, now, before view.Value, from int) (pairs []view.Pair) {
	end := min(from+pageParts, c.Len())
	was := map[int]view.Value{} // by index, for the entries that may differ
	deleted, room := map[int][]view.Pair{}, pageParts
	now.(view.Sorted).DifferentEntries(before, func(pair view.Pair) bool {
		key, _ := inMemory(pair.Key)
		index := c.Rank(key.At)
		switch {
		case index >= end && end < c.Len():
			return false
		case index < from:
		case pair.A != nil:
			was[index] = pair.B
		case room > 0:
			deleted[index], room = append(deleted[index], pair), room-1
		}
		return true
	})
	for _, pair := range pageOf(now, nil, from) {
		old, changed := was[pair.Index]
		if pair.B = pair.A; changed {
			pair.B = old
		}
		pairs = append(append(pairs, deleted[pair.Index]...), pair)
	}
	return append(pairs, deleted[end]...)
}

// seek returns the index of the cell, element or entry that a person typed, or -1. The
// message says why not, or that a sorted map has only a later key.
func seek(v view.Value, text string) (index int, message string) {
	if text = strings.TrimSpace(text); len(text) > 1 && text[0] == '[' && text[len(text)-1] == ']' {
		text = text[1 : len(text)-1]
	}
	if v.Kind() == view.Map {
		return seekKey(v, asKey(v, text))
	}
	if index, rest, ok := cutIndex(v, "["+text+"]"); ok && rest == "" {
		return index, ""
	}
	if columns := view.Columns(v); columns > 0 {
		return -1, fmt.Sprintf("There is no cell %s: give x,y from 0,0 to %d,%d.", quote(text, maxBriefText), columns-1, v.Len()/columns-1)
	}
	return -1, fmt.Sprintf("There is no item %s: give an index from 0 to %d.", quote(text, maxBriefText), v.Len()-1)
}

// asKey adds the quotes or braces that a person may leave off a key of the map v.
func asKey(v view.Value, text string) string {
	for part := range v.Parts(0) {
		switch kind := storedKind(part.Key); {
		case kind == plan.Def && text == "nil":
		case kind.ViewKind() == view.String && !strings.HasPrefix(text, `"`):
			return strconv.Quote(text)
		case part.Key.Kind().HasParts() && !strings.HasPrefix(text, "{"):
			return "{" + text + "}"
		}
		break
	}
	return text
}

func seekKey(v view.Value, text string) (index int, message string) {
	shown := prefix(text, maxBriefText)
	if m, ok := asSortedMap(v); ok {
		key, rest, err := cutKey(m, "["+text+"]")
		c := plan.Container{Type: m.Type, At: m.At}
		switch {
		case err != nil:
			return -1, fmt.Sprintf("That is not a key: %v.", err)
		case rest != "":
			return -1, fmt.Sprintf("%s is not one key.", shown)
		case c.Find(key) == nil:
			return min(c.Rank(key), c.Len()-1), fmt.Sprintf("There is no key %s. This is where it would be.", shown)
		}
		return c.Rank(key), ""
	}
	spaced := strings.ReplaceAll(strings.ReplaceAll(text, ", ", ","), ",", ", ")
	for part := range v.Parts(0) {
		if key := part.Key.String(); key == text || part.Key.Kind().HasParts() && key == spaced {
			return part.Index, ""
		}
	}
	return -1, fmt.Sprintf("There is no key %s.", shown)
}
