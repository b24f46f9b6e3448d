package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/savejson"
)

// reference is a field that has a handle to the object being shown.
type reference struct {
	Object string `json:"object"`
	Path   string `json:"path"`
}

func showObject(out *output, doc *savefile.Document, name string) error {
	id, err := doc.Find(name)
	if err != nil {
		return err
	}
	owners, referrers := []reference{}, []reference{}
	for link := range doc.Links().To(id) {
		if h := (reference{doc.Schema.FormatID(link.From), link.Path}); link.Strong {
			owners = append(owners, h)
		} else {
			referrers = append(referrers, h)
		}
	}
	value, _ := doc.Object(id)
	if out.json {
		return objectJSON(out, value, map[string]any{"id": doc.Schema.FormatID(id), "held": doc.Held(id), "owners": owners, "referrers": referrers})
	}
	printValue(out, doc, 0, doc.Schema.FormatID(id), value)
	if doc.Held(id) {
		owners = append([]reference{{Object: "the world"}}, owners...)
	}
	printReferences(out, "owners", owners)
	printReferences(out, "referrers", referrers)
	return nil
}

// objectJSON adds the value by hand, since it may nest deeper than encoding/json
// allows.
func objectJSON(out *output, value savefile.Value, about map[string]any) error {
	head, err := json.Marshal(about)
	if err != nil {
		return err
	}
	out.put(escapeControls(strings.TrimSuffix(string(head), "}")) + `,"value":`)
	defer out.put("}\n")
	return savejson.WriteValue(out, value)
}

func printReferences(out *output, title string, references []reference) {
	if len(references) == 0 {
		out.line("%s: none", title)
		return
	}
	out.line("%s:", title)
	for _, h := range references {
		out.line("  %s%s", h.Object, h.Path)
	}
}

// printValue gives a value one line if that is short and shows no handle that
// may be dead, and otherwise a line for each part.
func printValue(out *output, doc *savefile.Document, depth int, name string, v savefile.Value) {
	const longLine, deepest = 72, 40
	indent, text := strings.Repeat("  ", min(depth, deepest)), v.String()
	open := (depth == 0 || len(text) > longLine || v.Type.Handles) && !v.IsNil()
	switch kind := v.Type.Kind; {
	case open && kind == plan.Pointer:
		printValue(out, doc, depth, name, v.Elem())
	case open && kind == plan.Interface:
		printValue(out, doc, depth, fmt.Sprintf("%s (%s)", name, v.Schema.TagName(v.Tag())), v.Elem())
	case open && kind == plan.Handle && !doc.Alive(v.ID()):
		out.line("%s%s: %s (dead)", indent, name, text)
	case open && v.Len() > 0 && !v.PartsAreEmpty():
		out.line("%s%s", indent, name)
		for part := range v.Parts {
			printValue(out, doc, depth+1, strings.TrimPrefix(part.Step(), "."), part.Value)
		}
	default:
		out.line("%s%s: %s", indent, name, text)
	}
}
