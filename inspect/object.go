package inspect

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// Past this many nodes, only what the page asks for is unfolded.
const maxUnfolded = 400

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

	Columns int    `json:"columns,omitempty"` // the width of the grid whose cells the parts are
	Sought  bool   `json:"sought,omitempty"`  // the page jumped to this part
	Message string `json:"message,omitempty"` // about a jump that did not find its part
}

var absent = display{Kind: "absent", Text: "absent"}

func showOrAbsent(v view.Value) display {
	if v == nil {
		return absent
	}
	return show(v)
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
		t := tree{form: r.form, editable: r.readOnly == "" && r.key == last}
		switch {
		case now == nil && before == nil:
			return nil
		case now == nil:
			t.editable, now, before = false, before, nil
		default:
			out.New = m.before != nil && before == nil
		}
		r.examine(m, now, before, func(now, before view.Value) {
			out.Fields = t.build(view.Pair{A: now, B: before}, before != nil, "", 0)
		}, func(m statePair) {
			if out.Dead {
				m.now = m.before
			}
			out.Fields.markDead(m)
		})
		return nil
	})
	return out, err
}

func (n *node) markDead(m statePair) {
	n.display.markDead(m.now)
	n.Was.markDead(m.before)
	for _, part := range n.Parts {
		part.markDead(m)
	}
}

// tree unfolds an object as far as is useful. The page overrules that with the paths in
// open and shut. It turns a long list's pages with from, and jumps to a part with seek,
// whose list's path is in the parameter in.
type tree struct {
	form     url.Values
	editable bool
	nodes    int
}

// Parts this deep stay folded.
const foldedDepth = 3

// build makes the node for a pair of a value and its earlier self. compared is false
// where there is nothing to compare with, so that a missing B means nothing.
func (t *tree) build(pair view.Pair, compared bool, path string, depth int) *node {
	t.nodes++
	now, before := pair.A, pair.B
	embedded := path == "" || isEmbedded(view.Part{Step: pair.Step, Value: cmp.Or(now, before)})
	n := &node{display: showOrAbsent(now), Path: path, Embedded: embedded}
	n.Changed = compared && differs(now, before)
	if compared = n.Changed && view.Alike(now, before); n.Changed && (!compared || !now.Kind().HasParts()) {
		n.Was = new(showOrAbsent(before))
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
	if now.Kind() == view.Slice {
		n.Columns = view.Columns(now)
	}
	small := embedded || depth < foldedDepth && n.Len <= 8 && t.nodes < maxUnfolded
	if n.Open = slices.Contains(t.form["open"], path) || small && !slices.Contains(t.form["shut"], path); !n.Open {
		return n
	}
	// In grids of different widths, one index is two different cells.
	if !compared || now.Kind() == view.Slice && before.Len() > 0 && n.Columns != view.Columns(before) {
		before = nil
	}
	if !embedded {
		depth++
	}
	t.addParts(n, now, before, depth)
	return n
}

func (t *tree) addParts(n *node, now, before view.Value, depth int) {
	sought := -1
	if i := slices.Index(t.form["in"], n.Path); i >= 0 && i < len(t.form["seek"]) && now.Kind() != view.Struct && n.Len > 0 {
		sought, n.Message = seek(now, t.form["seek"][i])
	}
	if n.From = sought; sought < 0 {
		n.From = t.start(n.Path, n.Len)
	}
	for _, child := range pageOf(now, before, n.From) {
		step, childDepth := child.String(), depth
		isSought := child.A != nil && child.Index == sought
		if isSought {
			childDepth = min(depth, foldedDepth-1)
		} else if n.Len > pageParts && now.Kind() != view.Struct {
			childDepth = foldedDepth // so that a page is one line for each
		}
		c := t.build(child, before != nil, n.Path+step, childDepth)
		c.Label, c.Sought = prefix(strings.TrimPrefix(step, "."), maxFullText), isSought && n.Message == ""
		if storedKind(now) == plan.Grid {
			c.Editable, c.Type = false, "" // its fields are a view of it, and not the game's own
		}
		n.Parts = append(n.Parts, c)
	}
}

// start returns the first part to show, from a parameter such as from=100.Items.
func (t *tree) start(path string, length int) int {
	for _, text := range t.form["from"] {
		if digits, ok := strings.CutSuffix(text, path); ok {
			if from, err := strconv.Atoi(digits); err == nil && from >= 0 && from < length {
				return from
			}
		}
	}
	return 0
}
