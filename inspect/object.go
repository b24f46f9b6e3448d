package inspect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/biota/biota/internal/view"
)

const (
	pageParts = 50
	// Past this many nodes, only what the page asks for is unfolded.
	maxUnfolded = 400
)

// objectReply is one object's fields. For one that has just gone they are those
// that it had.
type objectReply struct {
	objectLabel
	Before string `json:"before"` // the label of what it is compared with
	New    bool   `json:"new"`
	Fields *node  `json:"fields"`
}

// node is a value in the tree of fields.
type node struct {
	display
	Label    string `json:"label"`
	Path     string `json:"path"`
	Type     string `json:"type"`
	Note     string `json:"note,omitempty"`
	Editable bool   `json:"editable,omitempty"`
	Embedded bool   `json:"embedded,omitempty"`

	Changed bool     `json:"changed,omitempty"`
	Was     *display `json:"was,omitempty"` // if it changed as a whole

	Len   int     `json:"len,omitempty"`
	From  int     `json:"from,omitempty"`
	Open  bool    `json:"open,omitempty"`
	Parts []*node `json:"parts,omitempty"`
}

var absent = display{Kind: "absent", Text: "absent"}

func showOrAbsent(s source, v view.Value) display {
	if v == nil {
		return absent
	}
	return show(s, v)
}

func (r *request) object() (out objectReply, err error) {
	err = r.visitOnce(func(m statePair) error {
		id, err := parseID(m.now, r.form.Get("id"))
		if err != nil {
			return err
		}
		now, before := find(m.now, id), m.findBefore(id)
		out = objectReply{objectLabel: describe(m.now, id), Before: m.beforeName}
		_, last := r.timeline.span()
		t := tree{statePair: m, request: r, editable: r.readOnly == "" && r.key == last}
		switch {
		case now == nil && before == nil:
			return nil
		case now == nil:
			t.now, t.editable, now, before = m.before, false, before, nil
		default:
			out.New = m.before != nil && before == nil
		}
		out.Fields = t.build(view.Pair{A: now, B: before}, before != nil, "", 0)
		return nil
	})
	return out, err
}

// tree unfolds an object as far as is useful. The page overrules that with the
// paths in open and shut, and turns a long list's pages with from.
type tree struct {
	statePair
	request  *request
	editable bool
	nodes    int
}

// build makes the node for a pair of a value and its earlier self. compared is false
// where there is nothing to compare with, so that a missing B means nothing.
func (t *tree) build(pair view.Pair, compared bool, path string, depth int) *node {
	t.nodes++
	now, before := pair.A, pair.B
	embedded := path == "" || isEmbedded(view.Part{Step: pair.Step, Value: cmp.Or(now, before)})
	n := &node{display: showOrAbsent(t.now, now), Path: path, Embedded: embedded}
	n.Changed = compared && differs(now, before)
	if compared = compared && view.Alike(now, before); n.Changed && (!compared || !now.Kind().HasParts()) {
		n.Was = new(showOrAbsent(t.before, before))
	}
	if now == nil {
		return n
	}
	n.Type, n.Editable = typeName(now), t.editable && !n.cut && isEditable(now)
	n.Note = cmp.Or(n.Name, now.DynamicType())
	if !now.Kind().HasParts() {
		return n
	}
	n.Len = now.Len()
	form := t.request.form
	small := embedded || depth < 3 && n.Len <= 8 && t.nodes < maxUnfolded
	if n.Open = slices.Contains(form["open"], path) || small && !slices.Contains(form["shut"], path); !n.Open {
		return n
	}
	if !compared {
		before = nil
	}
	if !embedded {
		depth++
	}
	n.From = t.start(path, n.Len)
	for child := range new(view.Differ).Pairs(now, before, n.From) {
		if now.Kind() != view.Struct && len(n.Parts) == pageParts {
			break
		}
		step := child.String()
		c := t.build(child, compared, path+step, depth)
		c.Label = prefix(strings.TrimPrefix(step, "."), maxFullText)
		n.Parts = append(n.Parts, c)
	}
	return n
}

// start returns the first part to show, from a parameter such as from=100.Items.
func (t *tree) start(path string, length int) int {
	for _, text := range t.request.form["from"] {
		if digits, ok := strings.CutSuffix(text, path); ok {
			if from, err := strconv.Atoi(digits); err == nil && from >= 0 && from < length {
				return from
			}
		}
	}
	return 0
}
