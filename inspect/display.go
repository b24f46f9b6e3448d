package inspect

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// kindNames are the page's names for the kinds of a [resolved] value.
var kindNames = [...]string{
	view.Nil: "nil", view.Bool: "bool", view.Number: "number", view.String: "string", view.Handle: "handle",
	view.Other: "other", view.Struct: "struct", view.Slice: "list", view.Map: "map",
}

func kindName(v view.Value) string {
	if v.Kind() == view.String && storedKind(v) == plan.Def {
		return "def"
	}
	return kindNames[v.Kind()]
}

// display is a value as the page prints it, on one line.
type display struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	Name string `json:"name,omitempty"` // of a constant, from its String method
	Dead bool   `json:"dead,omitempty"` // a handle whose object is gone
	Owns bool   `json:"owns,omitempty"`
	cut  bool
	id   plan.ID // of a handle
}

// Where text is cut, in bytes.
const (
	maxBriefText = 48
	maxFullText  = 4096
)

// show gives v exactly if it has no parts, and otherwise in brief. It leaves Dead to markDead.
func show(v view.Value) display {
	out := display{Kind: kindName(v)}
	switch kind := v.Kind(); {
	case kind.HasParts():
		out.Text = summary(v, 0)
	case kind == view.String && storedKind(v) == plan.Def:
		out.Text = defText(v.Text())
	case kind == view.String:
		out.Text, out.cut = quote(v.Text(), maxFullText), len(v.Text()) > maxFullText
	case kind == view.Handle:
		h := handleOf(v)
		out.Text, out.Owns, out.id = v.Text(), h.owns, h.id
	default:
		out.Text, out.Name = v.Text(), constantName(v)
	}
	return out
}

// markDead notes whether a handle's object is gone from s. Either may be nil.
func (d *display) markDead(s source) {
	if d != nil && d.id != 0 && s != nil {
		d.Dead = !isAlive(s, d.id)
	}
}

// defText is a Def's name, in quotes only if an edit would misread it without them.
func defText(name string) string {
	if quoted := strconv.Quote(name); name == "nil" || name != strings.TrimSpace(name) || len(quoted) != len(name)+2 {
		return quoted
	}
	return name
}

// summary is short, and costs little whatever v's size.
func summary(v view.Value, depth int) string {
	switch k := v.Kind(); {
	case k == view.Number && depth > 0:
		return cmp.Or(constantName(v), round(v.Text()))
	case k == view.Number:
		return round(v.Text())
	case k == view.String && storedKind(v) == plan.Def:
		return defText(prefix(v.Text(), maxBriefText))
	case k == view.String:
		return quote(v.Text(), maxBriefText)
	case !k.HasParts():
		return v.Text()
	case isGrid(v):
		return view.PartAt(v, 0).Text() + " × " + view.PartAt(v, 1).Text() + " cells"
	case k == view.Map:
		return plural(v.Len(), "entry", "entries")
	case k == view.Slice && (v.Len() > 4 || depth > 0):
		return plural(v.Len(), "item", "items")
	case depth > 1:
		return "{…}"
	}
	var texts []string
	size := 0
	for p := range v.Parts(0) {
		text := summary(p.Value, depth+1)
		if size += len(text) + 2; size > maxBriefText {
			if v.Kind() == view.Slice {
				return plural(v.Len(), "item", "items")
			}
			texts = append(texts, "…")
			break
		}
		texts = append(texts, text)
	}
	if v.Kind() == view.Slice {
		return "[" + strings.Join(texts, ", ") + "]"
	}
	return v.DynamicType() + "{" + strings.Join(texts, ", ") + "}"
}

func plural(n int, one, many string) string {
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

// objectLabel is an object as the page lists it.
type objectLabel struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"` // its field Name
	Dead  bool   `json:"dead,omitempty"`
}

func describe(s source, id plan.ID) objectLabel {
	v := find(s, id)
	out := objectLabel{ID: nameOf(s, id), Dead: v == nil}
	if v != nil {
		if title := descend(v, "Name"); title != nil && title.Kind() == view.String {
			out.Title = strings.Clone(prefix(title.Text(), maxBriefText))
		}
	}
	return out
}
