package inspect

import (
	"iter"
	"strconv"
	"strings"
)

// trail is the way from an object to a part of it.
type trail []part

// String leaves out embedded structs, as Go code would.
func (t trail) String() string {
	var b strings.Builder
	for i, p := range t {
		if !p.embedded || i == len(t)-1 {
			b.WriteString(p.step())
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// fields yields a struct's fields with their paths, those of embedded structs in
// their place. Any other value is its own one field.
func fields(v value) iter.Seq2[string, part] {
	return func(yield func(string, part) bool) {
		if v.kind() != kindStruct {
			yield("", part{value: v, name: "Value"})
			return
		}
		promote(v, "", yield)
	}
}

func promote(v value, path string, yield func(string, part) bool) bool {
	for p := range v.parts(0) {
		if p.spread && !promote(p.value, path+p.step(), yield) || !p.spread && !yield(path+p.step(), p) {
			return false
		}
	}
	return true
}

// field finds a struct's field as Go does, through embedded structs, or failing
// that whatever its case.
func field(v value, name string) (found value) {
	for p := range v.parts(0) {
		switch {
		case p.name == name:
			return p.value
		case found != nil:
		case strings.EqualFold(p.name, name):
			found = p.value
		case p.spread:
			found = field(p.value, name)
		}
	}
	return found
}

// cutField splits a path after its first field's name.
func cutField(path string) (name, rest string) {
	path = strings.TrimPrefix(path, ".")
	if i := strings.IndexAny(path, ".["); i >= 0 {
		return path[:i], path[i:]
	}
	return path, ""
}

// cutIndex splits a path after its first index, which must be below n.
func cutIndex(path string, n int) (index int, rest string, ok bool) {
	digits, rest, closed := strings.Cut(path, "]")
	digits, opened := strings.CutPrefix(digits, "[")
	index, err := strconv.Atoi(digits)
	return index, rest, opened && closed && err == nil && index >= 0 && index < n
}

// descend returns the part of v at a path such as Bag["gems"][2].X, or nil.
func descend(v value, path string) value {
	for path != "" && v != nil {
		var next value
		switch v.kind() {
		case kindStruct:
			var name string
			name, path = cutField(path)
			next = field(v, name)
		case kindList:
			if index, rest, ok := cutIndex(path, v.len()); ok {
				next, path = element(v, index), rest
			}
		case kindMap:
			for p := range v.parts(0) {
				if rest, ok := strings.CutPrefix(path, p.step()); ok {
					next, path = p.value, rest
					break
				}
			}
		}
		v = next
	}
	return v
}

// element returns the part at an index, or nil.
func element(v value, index int) value {
	for p := range v.parts(index) {
		return p.value
	}
	return nil
}
