package savejson

// People and other tools spell keys in their own ways, so a key matches a name loosely:
// in any letter case, with or without the marks that join words. An exact name always
// wins. Underscores in front count too where that settles a conflict, since editors put
// keys of their own, such as "__type", beside the user's.

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// likeness is how well a key matches a name. More is better.
type likeness int

const (
	unlike   likeness = iota
	prefixed          // as loose, but the underscores in front differ
	loose
	exact
)

func likenessOf(key, name string) likeness {
	underscores := func(s string) int { return len(s) - len(strings.TrimLeft(s, "_")) }
	switch {
	case key == name:
		return exact
	case !looselyEqual(key, name):
		return unlike
	case underscores(key) != underscores(name):
		return prefixed
	}
	return loose
}

// looselyEqual reports whether two names differ only in letter case and in how their
// words are joined.
func looselyEqual(a, b string) bool { return fold(a) == fold(b) }

func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || c == ' ' {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

// isComment reports whether a key is a note for people or for an editor.
func isComment(key []byte) bool {
	return bytes.HasPrefix(key, []byte("//")) || string(key) == "$schema" || string(key) == "$comment"
}

// isMapComment is isComment for a map, where a key that can be data is data.
func (r *reader) isMapComment(key node, t *savefile.Type) bool {
	return t.Kind != plan.String && r.firstByte(key) == '"' && isComment(r.bytes(key)) && (t.Kind != plan.Handle || r.labels[r.name(key)] == nil)
}

// onlyComments reports whether the object n has comments and nothing else.
func (r *reader) onlyComments(n node) (found bool) {
	for key := range r.members(n) {
		if found = isComment(r.bytes(key)); !found {
			break
		}
	}
	return found
}

// member is a key and its value.
type member struct {
	key, value node
	likeness   likeness // of the key to the name that it matched
}

// claim gives a place to m. If another member has it, one of the two must match only
// but for its underscores, and claim returns that one's key, which is then unknown.
func (r *reader) claim(place *member, m member) (unknown node) {
	switch {
	case place.value.pos == 0:
	case (place.likeness == prefixed) == (m.likeness == prefixed):
		r.failDuplicate(m.key, place.value)
	case m.likeness == prefixed:
		return m.key
	}
	unknown, *place = place.key, m
	return unknown
}

// knownKeys returns the value of each of keys in the object n, which may have no
// others.
func (r *reader) knownKeys(n node, keys ...string) []node {
	var few [8]member
	members := append(few[:0], make([]member, len(keys))...)
	for key, value := range r.members(n) {
		name, m := r.bytes(key), member{key, value, exact}
		i := slices.IndexFunc(keys, func(k string) bool { return k == string(name) })
		if i < 0 && isComment(name) {
			continue
		}
		if i < 0 {
			i = slices.IndexFunc(keys, func(k string) bool { m.likeness = likenessOf(string(name), k); return m.likeness != unlike })
		}
		if i < 0 {
			r.fail(key, "has the unknown key %s: use %s", r.excerpt(key), strings.Join(keys, ", "))
		}
		if other := r.claim(&members[i], m); other.pos > 0 {
			if !r.changes.AllowUnknown {
				r.fail(other, "has the unknown key %s beside %q: remove it, or load with save.AllowUnknown", r.excerpt(other), keys[i])
			}
			r.changes.Note(savefile.Dropped, r.name(other))
		}
	}
	values := make([]node, len(keys))
	for i, m := range members {
		values[i] = m.value
	}
	return values
}

func (r *reader) failDuplicate(key, first node) {
	r.fail(key, "has the duplicate key %s, whose first value is at %s: keep one", r.excerpt(key), r.position(int(first.pos)))
}

func (r *reader) failAmbiguous(key node, a, b string) {
	r.fail(key, "has %s, which could mean %s or %s: spell it exactly", r.excerpt(key), a, b)
}
