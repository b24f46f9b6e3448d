// Package ignore parses biota:ignore directives, and says what they silence.
package ignore

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A Directive is one biota:ignore comment. It silences findings that start in [from, to).
type Directive struct {
	Comment *ast.Comment
	// Problem, if set, says why the directive is invalid. It then silences nothing.
	Problem string

	check    string // empty for all checks
	from, to token.Pos
}

// Directives lists the directives of one package, in source order.
type Directives []Directive

// Find parses the directives in files. They may name any of checks.
func Find(fset *token.FileSet, files []*ast.File, checks []string) Directives {
	var found Directives
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if d, ok := parse(comment, checks); ok {
					d.setScope(fset.File(comment.Pos()), file, group, checks)
					found = append(found, d)
				}
			}
		}
	}
	return found
}

// Silences reports whether a valid directive covers a finding of check at a node.
func (ds Directives) Silences(at ast.Node, check string) bool {
	return slices.ContainsFunc(ds, func(d Directive) bool {
		return d.Problem == "" && (d.check == "" || d.check == check) && d.from <= at.Pos() && at.Pos() < d.to
	})
}

func parse(comment *ast.Comment, checks []string) (Directive, bool) {
	text, _, _ := strings.Cut(strings.TrimSuffix(comment.Text[2:], "*/"), " // ")
	words := strings.Fields(text)
	if len(words) == 0 || strings.TrimSuffix(words[0], ":") != "biota:ignore" {
		return Directive{}, false
	}
	d, reason := Directive{Comment: comment}, words[1:]
	if len(reason) > 0 {
		// A check's name alone is no reason, with or without its colon.
		name, colon := strings.CutSuffix(reason[0], ":")
		if slices.Contains(checks, name) && (colon || len(reason) == 1) {
			d.check, reason = name, reason[1:]
		}
	}
	if len(reason) == 0 {
		d.Problem = "biota:ignore gives no reason, so it silences nothing: add why the code is right"
	}
	return d, true
}

// setScope sets what d covers: the file or function whose heading it is in, the
// line of code that it ends, or else the line after its comment group.
func (d *Directive) setScope(lines *token.File, file *ast.File, group *ast.CommentGroup, checks []string) {
	if group.End() < file.Package {
		d.from, d.to = file.FileStart, file.FileEnd
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == group {
			d.from, d.to = fn.Pos(), fn.End()
		}
	}
	if d.from.IsValid() {
		if d.check == "" && d.Problem == "" {
			d.Problem = "biota:ignore over a whole function or file must name one check, as in \"//biota:ignore readonly: reason\": choose from " +
				strings.Join(checks, ", ")
		}
		return
	}
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	line := lineOf(d.Comment.Pos())
	if !hasCode(file, lines.LineStart(line), d.Comment.Pos()) {
		line = lineOf(group.End()) + 1
	}
	if line <= lines.LineCount() {
		d.from, d.to = lines.LineStart(line), file.FileEnd
	}
	if line < lines.LineCount() {
		d.to = lines.LineStart(line + 1)
	}
}

func hasCode(file *ast.File, from, to token.Pos) bool {
	for n := range ast.Preorder(file) {
		switch n.(type) {
		case *ast.Comment, *ast.CommentGroup:
		default:
			if from <= n.Pos() && n.Pos() < to || from < n.End() && n.End() <= to {
				return true
			}
		}
	}
	return false
}
