package inspect

import (
	"slices"
	"strconv"
	"strings"
)

const (
	pageParts = 50
	// Past this many nodes, only what the page asks for is unfolded.
	maxUnfolded = 400
)

// objectReply is one object's fields. For one that has just gone they are those
// that it had.
type objectReply struct {
	named
	Before string `json:"before"` // the label of what it is compared with
	New    bool   `json:"new"`
	Fields *node  `json:"fields"`
}

// node is a value in the tree of fields.
type node struct {
	shown
	Label    string `json:"label"`
	Path     string `json:"path"`
	Type     string `json:"type"`
	Note     string `json:"note,omitempty"`
	Editable bool   `json:"editable,omitempty"`
	Embedded bool   `json:"embedded,omitempty"`

	Changed bool   `json:"changed,omitempty"`
	Was     *shown `json:"was,omitempty"` // if it changed as a whole

	Len   int     `json:"len,omitempty"`
	From  int     `json:"from,omitempty"`
	Open  bool    `json:"open,omitempty"`
	Parts []*node `json:"parts,omitempty"`
}

var absent = shown{Kind: "absent", Text: "absent"}

func showOrAbsent(s source, v value) shown {
	if v == nil {
		return absent
	}
	return show(s, v)
}

func (r *request) object() (out objectReply, err error) {
	err = r.glance(func(m moment) error {
		id, err := parseID(m.now, r.form.Get("id"))
		if err != nil {
			return err
		}
		now, before := find(m.now, id), m.former(id)
		out = objectReply{named: describe(m.now, id), Before: m.beforeName}
		_, last := r.timeline.span()
		t := tree{moment: m, request: r, editable: r.readOnly == "" && r.key == last}
		switch {
		case now == nil && before == nil:
			return nil
		case now == nil:
			t.now, t.editable, now, before = m.before, false, before, nil
		default:
			out.New = m.before != nil && before == nil
		}
		out.Fields = t.build(part{value: now, spread: true}, before, before != nil, "", 0)
		return nil
	})
	return out, err
}

// tree unfolds an object as far as is useful. The page overrules that with the
// paths in open and shut, and turns a long list's pages with from.
type tree struct {
	moment
	request  *request
	editable bool
	nodes    int
}

func (t *tree) build(p part, before value, compared bool, path string, depth int) *node {
	t.nodes++
	n := &node{shown: showOrAbsent(t.now, p.value), Path: path, Embedded: p.spread}
	n.Changed = compared && differs(before, p.value)
	if compared = compared && alike(before, p.value); n.Changed && (!compared || !n.Kind.hasParts()) {
		n.Was = new(showOrAbsent(t.before, before))
	}
	if p.value == nil {
		return n
	}
	n.Type, n.Editable = p.typeName(), t.editable && !n.cut && isEditable(p.value)
	if m, ok := p.value.(*memory); ok {
		n.Note = m.constant()
	}
	if n.Note == "" {
		n.Note = p.heldName()
	}
	if !n.Kind.hasParts() {
		return n
	}
	n.Len = p.len()
	form := t.request.form
	small := p.spread || depth < 3 && n.Len <= 8 && t.nodes < maxUnfolded
	if n.Open = slices.Contains(form["open"], path) || small && !slices.Contains(form["shut"], path); !n.Open {
		return n
	}
	if !compared {
		before = nil
	}
	if !p.spread {
		depth++
	}
	n.From = t.start(path, n.Len)
	for child, old := range pairs(before, p.value, n.From) {
		if n.Kind != kindStruct && len(n.Parts) == pageParts {
			break
		}
		step := child.step()
		c := t.build(child, old, compared, path+step, depth)
		c.Label = prefix(strings.TrimPrefix(step, "."), fullText)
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
