package vet

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// An ignore is a biota:ignore comment. It silences what starts in [from, to).
type ignore struct {
	comment  *ast.Comment
	check    string // empty for all
	from, to token.Pos
	// problem, if set, is why the comment silences nothing.
	problem string
}

var silenceable = []string{readonlyName, keptName, typeargName, determinismName, ownerName}

func findIgnores(fset *token.FileSet, files []*ast.File) []ignore {
	var found []ignore
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if ig, ok := parseIgnore(comment); ok {
					ig.cover(fset.File(comment.Pos()), file, group)
					found = append(found, ig)
				}
			}
		}
	}
	return found
}

func parseIgnore(comment *ast.Comment) (ignore, bool) {
	text, _, _ := strings.Cut(strings.TrimSuffix(comment.Text[2:], "*/"), " // ")
	words := strings.Fields(text)
	if len(words) == 0 || strings.TrimSuffix(words[0], ":") != "biota:ignore" {
		return ignore{}, false
	}
	ig, reason := ignore{comment: comment}, words[1:]
	if len(reason) > 0 {
		// A check's name alone is no reason, with or without its colon.
		name, colon := strings.CutSuffix(reason[0], ":")
		if slices.Contains(silenceable, name) && (colon || len(reason) == 1) {
			ig.check, reason = name, reason[1:]
		}
	}
	if len(reason) == 0 {
		ig.problem = "biota:ignore gives no reason, so it silences nothing: add why the code is right"
	}
	return ig, true
}

// cover sets the span: the file or function whose heading the comment is in,
// the line that it ends, or else the line after its group.
func (ig *ignore) cover(lines *token.File, file *ast.File, group *ast.CommentGroup) {
	if group.End() < file.Package {
		ig.from, ig.to = file.FileStart, file.FileEnd
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == group {
			ig.from, ig.to = fn.Pos(), fn.End()
		}
	}
	if ig.from.IsValid() {
		if ig.check == "" && ig.problem == "" {
			ig.problem = "biota:ignore over a whole function or file must name one check, as in \"//biota:ignore readonly: reason\": choose from " +
				strings.Join(silenceable, ", ")
		}
		return
	}
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	line := lineOf(ig.comment.Pos())
	if !hasCode(file, lines.LineStart(line), ig.comment.Pos()) {
		line = lineOf(group.End()) + 1
	}
	if line <= lines.LineCount() {
		ig.from, ig.to = lines.LineStart(line), file.FileEnd
	}
	if line < lines.LineCount() {
		ig.to = lines.LineStart(line + 1)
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

func (p *program) silenced(at ast.Node, check string) bool {
	return slices.ContainsFunc(p.ignores, func(ig ignore) bool {
		return ig.problem == "" && (ig.check == "" || ig.check == check) && ig.from <= at.Pos() && at.Pos() < ig.to
	})
}

func checkIgnores(c *check) {
	for _, ig := range c.ignores {
		if ig.problem != "" {
			c.pass.Report(analysis.Diagnostic{Pos: ig.comment.Pos(), Message: ig.problem})
		}
	}
}
