package savejson

// A save may be a gigabyte of text with its keys in any order, so the reader needs
// random access and cannot afford a node for each value. One pass checks the syntax
// and records where each object and list ends. A value is then just a position in
// the text, and skipping a container takes constant time. Everything after that pass
// assumes that the syntax is valid.

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/biota/biota/internal/savefile"
)

// tree is JSON text with valid syntax, and the index of its containers.
type tree struct {
	source
	containers []container // for each object and list, in the order of their starts

	progress progress
}

// container is an object or a list.
type container struct {
	end  int32 // just past its closing bracket
	next int32 // the index of the first container after that
}

// node is a value, or a key.
type node struct {
	pos       int32 // 0 if the value is missing; the root, which may be at 0, never is
	container int32 // the index of the first one at or after pos
}

// parse checks the syntax and builds the index.
func parse(src source, budget *savefile.Budget, report func(float64)) (t *tree, root node, err error) {
	count := bytes.Count(src.text, []byte("{")) + bytes.Count(src.text, []byte("["))
	if err := budget.Spend(16 * int64(count)); err != nil {
		return nil, root, err
	}
	t = &tree{source: src, containers: make([]container, 0, count), progress: progress{report: report}}
	s := scanner{tree: t, pos: t.skipSpace(0)}
	if s.pos == len(t.text) {
		return nil, root, savefile.ErrEmpty
	}
	root.pos = int32(s.pos)
	return t, root, s.scan()
}

func (t *tree) skipSpace(pos int) int {
	for pos < len(t.text) && (t.text[pos] == ' ' || t.text[pos] == '\n' || t.text[pos] == '\t' || t.text[pos] == '\r') {
		pos++
	}
	return pos
}

// literalEnd returns the end of a number or a word such as true. The field that
// takes it decides whether it is valid.
func (t *tree) literalEnd(pos int) int {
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
		s.progress.update(scanning, s.pos, len(s.text))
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
	if s.pos = s.skipSpace(s.pos); s.pos == len(s.text) {
		return 0
	}
	return s.text[s.pos]
}

// value steps over a scalar, or into an object or a list.
func (s *scanner) value() (entered bool, err error) {
	switch c := s.peek(); {
	case c == '{' || c == '[':
		s.open = append(s.open, node{int32(s.pos), int32(len(s.containers))})
		s.containers = append(s.containers, container{})
		s.pos++
		return true, nil
	case c == '"':
		return false, s.quoted()
	case s.literalEnd(s.pos) > s.pos:
		s.pos = s.literalEnd(s.pos)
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
			s.containers[top.container] = container{int32(s.pos), int32(len(s.containers))}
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

// firstByte tells what sort of value n is.
func (t *tree) firstByte(n node) byte { return t.text[n.pos] }

// end returns the position just past n.
func (t *tree) end(n node) node {
	switch t.firstByte(n) {
	case '{', '[':
		return node{t.containers[n.container].end, t.containers[n.container].next}
	case '"':
		pos := n.pos + 1
		for ; t.text[pos] != '"'; pos++ {
			if t.text[pos] == '\\' {
				pos++
			}
		}
		return node{pos + 1, n.container}
	}
	return node{int32(t.literalEnd(int(n.pos))), n.container}
}

// raw returns the text of n.
func (t *tree) raw(n node) []byte { return t.text[n.pos:t.end(n).pos] }

// children yields what a list holds, or an object's keys and values in turn.
func (t *tree) children(n node, yield func(child node) bool) {
	end := t.containers[n.container].end - 1
	for at := (node{n.pos, n.container + 1}); at.pos < end; { // at a bracket, a comma or a colon
		if at.pos = int32(t.skipSpace(int(at.pos) + 1)); at.pos == end || !yield(at) {
			return
		}
		at = t.end(at)
		at.pos = int32(t.skipSpace(int(at.pos)))
	}
}
