package inspect

// A search is a list of terms, all of which must hold. This file parses them.
// match.go tests an object against one, and compare.go a field against a value.

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// term is one part of a search: text to find anywhere in an object, or a test of
// one field, such as Health<10.
type term struct {
	path, op string
	operand
	textOnly bool // it cannot occur in a number, a time or a handle

	// A field that is reached through an interface may suit the test in only some
	// objects. So misfit is reported only if no object made sense of the term.
	understood bool
	misfit     error
}

const (
	quotedSyntax   = `"(?:[^"\\]|\\.)*"`
	indexSyntax    = `\[(?:` + quotedSyntax + `|[^\]])*\]`
	wordSyntax     = `(?:` + quotedSyntax + `|` + indexSyntax + `|\{(?:[^{}]|\{[^{}]*\})*\}|\S)+`
	operatorSyntax = `!=|<=|>=|==|[=<>:]`
)

var (
	queryWord = regexp.MustCompile(`(?s)^` + wordSyntax)
	fieldTest = regexp.MustCompile(`(?s)^(\.?[\pL_](?:[\pL\d_.]|` + indexSyntax + `)*)\s*(` + operatorSyntax + `)\s*(` + wordSyntax + `)?`)
	operator  = regexp.MustCompile(`^(?:!=|[=<>]=?)(?:-?\d|$)`) // and not text such as <none>
)

func badSearch(format string, args ...any) error {
	return errorWithStatus(http.StatusBadRequest, format, args...)
}

func parseQuery(query string) (terms []*term, err error) {
	for query = strings.TrimSpace(query); query != ""; query = strings.TrimSpace(query) {
		t, whole := new(term), queryWord.FindString(query)
		text := whole
		switch m := fieldTest.FindStringSubmatch(query); {
		case m != nil && m[3] == "":
			return nil, badSearch(`%s lacks a value: put one after %s, or "" for an empty string`, strings.TrimSpace(m[0]), m[2])
		case m != nil:
			whole, t.path, t.op, text = m[0], strings.TrimPrefix(m[1], "."), m[2], m[3]
		case operator.MatchString(whole):
			return nil, badSearch("%s lacks a field: put one before it, as in Health<10, or put text to search for in quotes", whole)
		case whole == "&&" || whole == "||":
			return nil, badSearch("a search has no %s: put spaces between tests, and all of them must hold", whole)
		}
		if plain, err := strconv.Unquote(text); err == nil && text[0] == '"' {
			text = plain
		}
		t.operand = newOperand(text)
		t.textOnly = !strings.ContainsAny(text, "0123456789#") && t.lower != "nan" && strings.TrimLeft(t.lower, "+-") != "inf"
		terms, query = append(terms, t), query[len(whole):]
	}
	return terms, nil
}
