package inspect

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/biota/biota/internal/plan"
)

// shown is a value on one line.
type shown struct {
	Kind kind   `json:"kind"`
	Text string `json:"text"`
	Dead bool   `json:"dead,omitempty"` // a handle whose object is gone
	Owns bool   `json:"owns,omitempty"`
	cut  bool
}

// Where text is cut, in bytes.
const (
	briefText = 48
	fullText  = 4096
)

// show gives v exactly if it has no parts, and otherwise in brief.
func show(s source, v value) shown {
	out := shown{Kind: v.kind()}
	switch out.Kind {
	case kindStruct, kindList, kindMap:
		out.Text = summary(v, 0)
	case kindString:
		out.Text, out.cut = quote(v.text(), fullText), len(v.text()) > fullText
	case kindHandle:
		h := v.handle()
		out.Text, out.Owns, out.Dead = v.text(), h.owns, !isAlive(s, h.id)
	default:
		out.Text = v.text()
	}
	return out
}

// summary is short, and costs little whatever v's size.
func summary(v value, depth int) string {
	switch k := v.kind(); {
	case k == kindNumber:
		return round(v.text())
	case k == kindString:
		return quote(v.text(), briefText)
	case !k.hasParts():
		return v.text()
	case k == kindMap:
		return counted(v.len(), "entry", "entries")
	case k == kindList && (v.len() > 4 || depth > 0):
		return counted(v.len(), "item", "items")
	case depth > 1:
		return "{…}"
	}
	var texts []string
	size := 0
	for p := range v.parts(0) {
		text := summary(p.value, depth+1)
		if size += len(text) + 2; size > briefText {
			if v.kind() == kindList {
				return counted(v.len(), "item", "items")
			}
			texts = append(texts, "…")
			break
		}
		texts = append(texts, text)
	}
	if v.kind() == kindList {
		return "[" + strings.Join(texts, ", ") + "]"
	}
	return v.heldName() + "{" + strings.Join(texts, ", ") + "}"
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// round keeps two decimal places, or three digits of a number below 1.
func round(number string) string {
	x, err := strconv.ParseFloat(number, 64)
	switch _, decimals, _ := strings.Cut(number, "."); {
	case err != nil || len(decimals) <= 2:
		return number
	case x > -1 && x < 1 || strings.Contains(number, "e"):
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}

func quote(text string, limit int) string {
	if len(text) <= limit {
		return strconv.Quote(text)
	}
	return strconv.Quote(prefix(text, limit)) + "…"
}

// prefix returns up to limit bytes of text, without splitting a character.
func prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for back := 0; back < utf8.UTFMax && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return text[:limit]
}

// named is an object as the page lists it.
type named struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"` // its field Name
	Dead  bool   `json:"dead,omitempty"`
}

func describe(s source, id plan.ID) named {
	v := find(s, id)
	out := named{ID: nameOf(s, id), Dead: v == nil}
	if v != nil {
		if title := descend(v, "Name"); title != nil && title.kind() == kindString {
			out.Title = strings.Clone(prefix(title.text(), briefText))
		}
	}
	return out
}
