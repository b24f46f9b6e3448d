package savejson

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// reader turns a tree into a document. An error may be found at any depth, so it
// travels as a panic with a failure, which [catch] turns back into an error.
type reader struct {
	*tree
	budget    *savefile.Budget
	changes   *savefile.Changes
	schema    *savefile.Schema
	ownSchema bool         // the schema is the file's own
	game      *plan.Schema // nil in a tool
	unchecked *Unchecked

	fieldNames  map[*savefile.Type][]fieldName
	textForms   map[*savefile.Type]textForm
	oldDefaults map[*savefile.Type][]byte // see shareDefault

	path  []pathStep
	depth int
	out   []byte
	slotTable
}

// pathStep is one field, index or key in the path to the value being read.
type pathStep struct {
	name  string // a field, or where the path starts
	index int
	key   node
	decl  *savefile.Decl // of the value that it leads to, if paths in a report start there
}

type failure struct{ err error }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// fail reports a mistake at n. The message is the position, the path and then
// format.
func (r *reader) fail(n node, format string, args ...any) {
	r.failAs(savefile.ErrInvalid, n, format, args...)
}

func (r *reader) failAs(kind error, n node, format string, args ...any) {
	must(savefile.Mark(kind, fmt.Errorf("%s: %s %w", r.position(int(n.pos)), r.formatPath(r.path, true), fmt.Errorf(format, args...))))
}

// formatPath writes a path out, with or without its indexes and keys.
func (r *reader) formatPath(path []pathStep, exact bool) string {
	const shown = 12
	var b strings.Builder
	for i, s := range path[:min(len(path), shown)] {
		switch {
		case i == 0 && !exact:
			b.WriteString(s.decl.Name)
		case i == 0:
			b.WriteString(s.name)
		case s.name != "":
			b.WriteString("." + s.name)
		case !exact:
			b.WriteString("[]")
		case s.key.pos > 0:
			b.WriteString("[" + r.excerpt(s.key) + "]")
		default:
			fmt.Fprintf(&b, "[%d]", s.index)
		}
	}
	if len(path) > shown {
		b.WriteString("...")
	}
	return b.String()
}

func (r *reader) startPath(name string) { r.path = append(r.path[:0], pathStep{name: name}) }
func (r *reader) push(s pathStep)       { r.path = append(r.path, s) }
func (r *reader) pop()                  { r.path = r.path[:len(r.path)-1] }

// excerpt shows n in a message.
func (r *reader) excerpt(n node) string {
	const longest = 48
	raw := r.raw(n)
	text := strings.Join(strings.Fields(string(raw[:min(len(raw), longest)])), " ")
	if len(raw) > longest {
		text += "..."
	}
	return strings.Map(func(c rune) rune {
		if IsControl(c) {
			return utf8.RuneError
		}
		return c
	}, text)
}

func (r *reader) mismatch(n node, want string) {
	r.fail(n, "is %s, where %s belongs", r.excerpt(n), want)
}

func (r *reader) isNull(n node) bool { return r.firstByte(n) == 'n' && string(r.raw(n)) == "null" }

// items yields the items of a list, or nothing if n is missing.
func (r *reader) items(n node) iter.Seq2[int, node] {
	return func(yield func(int, node) bool) {
		if n.pos == 0 {
			return
		}
		if r.firstByte(n) != '[' {
			r.mismatch(n, "a list in [ ]")
		}
		i := -1
		r.children(n, func(item node) bool { i++; return yield(i, item) })
	}
}

func (r *reader) length(n node) (count int) {
	for range r.items(n) {
		count++
	}
	return count
}

// tuple returns the items of a list that must have one or two.
func (r *reader) tuple(n node, length int, want string) (items [2]node) {
	if r.firstByte(n) != '[' || r.length(n) != length {
		r.mismatch(n, want)
	}
	for i, item := range r.items(n) {
		items[i] = item
	}
	return items
}

// members yields the keys and values of an object.
func (r *reader) members(n node) iter.Seq2[node, node] {
	return func(yield func(key, value node) bool) {
		if r.firstByte(n) != '{' {
			r.mismatch(n, "an object in { }")
		}
		var key node
		r.children(n, func(child node) bool {
			if key.pos == 0 {
				key = child
				return true
			}
			k := key
			key = node{}
			return yield(k, child)
		})
	}
}

// pairs yields the entries of a map: an object, or a list of [key, value].
func (r *reader) pairs(n node) iter.Seq2[node, node] {
	if r.firstByte(n) != '[' {
		return r.members(n)
	}
	return func(yield func(key, value node) bool) {
		for _, item := range r.items(n) {
			if pair := r.tuple(item, 2, "a pair as [key, value]"); !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// bytes returns what the string n holds, which the caller must not change.
func (r *reader) bytes(n node) []byte {
	if r.firstByte(n) != '"' {
		r.mismatch(n, "text in double quotes")
	}
	raw := r.raw(n)
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	var s string
	err := json.Unmarshal(bytes.ReplaceAll(raw, []byte("\t"), []byte(`\t`)), &s)
	// Unmarshal turns half of a surrogate pair into U+FFFD without a word.
	if n := strings.Count(s, "\ufffd"); err == nil && (n == 0 || n <= bytes.Count(raw, []byte("\ufffd"))+bytes.Count(bytes.ToLower(raw), []byte(`\ufffd`))) {
		return []byte(s)
	}
	r.fail(n, `has a \u escape that is not a character: write other bytes as {"base64": "..."}`)
	return nil
}

func (r *reader) name(n node) string { return string(r.bytes(n)) }

// anyBytes is bytes for a value that need not be text.
func (r *reader) anyBytes(n node) []byte {
	if r.firstByte(n) != '{' {
		return r.bytes(n)
	}
	b, err := base64.StdEncoding.DecodeString(r.name(r.require(n, r.knownKeys(n, "base64")[0], "base64")))
	if err != nil {
		r.fail(n, "is not base64: %w", err)
	}
	return b
}

// require returns the value of a key that the object n must have.
func (r *reader) require(n, value node, key string) node {
	if value.pos == 0 {
		r.fail(n, "lacks the key %q", key)
	}
	return value
}
