package savejson

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/biota/biota/internal/savefile"
)

// tree is JSON text whose syntax has been checked, with an index that steps over
// any object or list at once.
type tree struct {
	source
	boxes []box // for each object and list, in the order of their starts

	progress progress
}

type box struct {
	end  int32 // just past its closing bracket
	next int32 // the first box after that
}

// node is a value, or a key.
type node struct {
	pos int32 // 0 for none, which only the root can be mistaken for
	box int32 // the first at or after pos
}

// parse checks the syntax and builds the index.
func parse(src source, budget *savefile.Budget, report func(float64)) (t *tree, root node, err error) {
	count := bytes.Count(src.text, []byte("{")) + bytes.Count(src.text, []byte("["))
	if err := budget.Spend(16 * int64(count)); err != nil {
		return nil, root, err
	}
	t = &tree{source: src, boxes: make([]box, 0, count), progress: progress{report: report}}
	s := scanner{tree: t, pos: t.space(0)}
	if s.pos == len(t.text) {
		return nil, root, savefile.ErrEmpty
	}
	root.pos = int32(s.pos)
	return t, root, s.scan()
}

func (t *tree) space(pos int) int {
	for pos < len(t.text) && (t.text[pos] == ' ' || t.text[pos] == '\n' || t.text[pos] == '\t' || t.text[pos] == '\r') {
		pos++
	}
	return pos
}

// wordEnd steps over a number or a word such as true. What it means is for the
// field that takes it to say.
func (t *tree) wordEnd(pos int) int {
	for ; pos < len(t.text); pos++ {
		if c := t.text[pos]; (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') && c != '.' && c != '-' && c != '+' && c != '_' {
			break
		}
	}
	return pos
}

// scanner checks the syntax without recursion.
type scanner struct {
	*tree
	pos  int
	open []node
}

func (s *scanner) scan() error {
	for {
		s.progress.step(scanning, s.pos, len(s.text))
		entered, err := s.value()
		if err != nil {
			return err
		}
		if more, err := s.advance(entered); !more || err != nil {
			return err
		}
	}
}

func (s *scanner) peek() byte {
	if s.pos = s.space(s.pos); s.pos == len(s.text) {
		return 0
	}
	return s.text[s.pos]
}

// value steps over a scalar, or into an object or a list.
func (s *scanner) value() (entered bool, err error) {
	switch c := s.peek(); {
	case c == '{' || c == '[':
		s.open = append(s.open, node{int32(s.pos), int32(len(s.boxes))})
		s.boxes = append(s.boxes, box{})
		s.pos++
		return true, nil
	case c == '"':
		return false, s.quoted()
	case s.wordEnd(s.pos) > s.pos:
		s.pos = s.wordEnd(s.pos)
		return false, nil
	}
	return false, s.expected("a value")
}

// advance moves to the next value, and reports whether there is one.
func (s *scanner) advance(entered bool) (more bool, err error) {
	for ; len(s.open) > 0; entered = false {
		top := s.open[len(s.open)-1]
		closer := s.text[top.pos] + 2 // ] follows [ as } follows {
		switch c := s.peek(); {
		case c == closer:
			s.pos++
			s.boxes[top.box] = box{int32(s.pos), int32(len(s.boxes))}
			s.open = s.open[:len(s.open)-1]
			continue
		case entered:
		case c == ',':
			s.pos++
		default:
			return false, s.expected("a comma or " + string(closer))
		}
		if closer == '}' {
			return true, s.key()
		}
		return true, nil
	}
	if s.peek(); s.pos < len(s.text) {
		return false, s.expected("the end of the file")
	}
	return false, nil
}

func (s *scanner) key() error {
	if s.peek() != '"' {
		return s.expected("a key in double quotes")
	}
	if err := s.quoted(); err != nil {
		return err
	}
	if s.peek() != ':' {
		return s.expected("a colon")
	}
	s.pos++
	return nil
}

func (s *scanner) quoted() error {
	for s.pos++; s.pos < len(s.text); {
		c, size := s.text[s.pos], 1
		switch rest := s.text[s.pos:]; {
		case c == '"':
			s.pos++
			return nil
		case c == '\\' && len(rest) > 1:
			if size = 2; !strings.ContainsRune(`"\/bfnrtu`, rune(rest[1])) {
				return s.errorAt(s.pos, `this is not an escape: write a backslash as \\`)
			}
		case c < ' ' && c != '\t':
			return s.errorAt(s.pos, `the string is not closed, or holds a control character: write a line break as \n`)
		case !utf8.FullRune(rest):
			size = len(rest)
		case c >= utf8.RuneSelf:
			if _, size = utf8.DecodeRune(rest); size == 1 {
				return s.errorAt(s.pos, notUnicode)
			}
		}
		s.pos += size
	}
	return s.expected(`a closing "`)
}

func (s *scanner) expected(what string) error {
	rest := s.text[s.pos:]
	switch {
	case (len(rest) == 0 || string(rest) == "/") && len(s.open) > 0:
		top := s.open[len(s.open)-1]
		return fmt.Errorf("%w: it ends at %s, and the %c at %s is not closed", savefile.ErrCut, s.position(s.pos), s.text[top.pos], s.position(int(top.pos)))
	case bytes.HasPrefix(rest, []byte("/*")):
		return fmt.Errorf("%w: the comment at %s is not closed", savefile.ErrCut, s.position(s.pos))
	case bytes.HasPrefix(rest, []byte("<<<<<<<")):
		return s.errorAt(s.pos, "this is the mark of a merge conflict: resolve it")
	}
	r, _ := utf8.DecodeRune(rest)
	return s.errorAt(s.pos, fmt.Sprintf("%q stands where %s belongs", r, what))
}

// kind returns the first byte of n.
func (t *tree) kind(n node) byte { return t.text[n.pos] }

// end returns the place just past n.
func (t *tree) end(n node) node {
	switch t.kind(n) {
	case '{', '[':
		return node{t.boxes[n.box].end, t.boxes[n.box].next}
	case '"':
		pos := n.pos + 1
		for ; t.text[pos] != '"'; pos++ {
			if t.text[pos] == '\\' {
				pos++
			}
		}
		return node{pos + 1, n.box}
	}
	return node{int32(t.wordEnd(int(n.pos))), n.box}
}

// raw returns the text of n.
func (t *tree) raw(n node) []byte { return t.text[n.pos:t.end(n).pos] }

// children yields what a list holds, or an object's keys and values in turn.
func (t *tree) children(n node, yield func(child node) bool) {
	end := t.boxes[n.box].end - 1
	for at := (node{n.pos, n.box + 1}); at.pos < end; { // at a bracket, a comma or a colon
		if at.pos = int32(t.space(int(at.pos) + 1)); at.pos == end || !yield(at) {
			return
		}
		at = t.end(at)
		at.pos = int32(t.space(int(at.pos)))
	}
}
