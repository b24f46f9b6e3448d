package plan

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Tag is what a field's `biota:"..."` tag says.
type Tag struct {
	Skip  bool     // not state: copied shallowly and otherwise ignored
	Was   []string // earlier names
	Blend Blend
	fault string
}

// Blend says how Interpolate treats the numbers in a field.
type Blend struct {
	On    bool
	Angle bool
	Max   float64 // a longer jump is not blended; 0 for no limit
}

func parseTag(all reflect.StructTag) (tag Tag) {
	text, ok := all.Lookup("biota")
	if !ok && strings.Contains(" "+string(all), " biota:") {
		tag.fault = fmt.Sprintf("has the malformed tag `%s`: write it as `biota:\"a,b\"`, with no space after the colon", all)
	}
	if text == "" {
		return tag
	}
	for word := range strings.SplitSeq(text, ",") {
		word = strings.TrimSpace(word)
		key, value, valued := strings.Cut(word, "=")
		switch {
		case word == "-":
			tag.Skip = true
		case word == "lerp":
			tag.Blend.On = true
		case word == "angle":
			tag.Blend.On, tag.Blend.Angle = true, true
		case key == "was" && value != "":
			tag.Was = append(tag.Was, value)
		case key == "lerp" && valued:
			limit, err := strconv.ParseFloat(value, 64)
			if err != nil || !(limit > 0) || math.IsInf(limit, 0) {
				tag.fault = fmt.Sprintf("has the tag %q: give the longest jump to blend as a number above 0, as in lerp=50", word)
			}
			tag.Blend.On, tag.Blend.Max = true, limit
		default:
			tag.fault = fmt.Sprintf("has the unknown tag %q: use -, was=Old, lerp, lerp=MAX or angle", word)
		}
	}
	if tag.Skip && (tag.Blend.On || tag.Was != nil) {
		tag.fault = fmt.Sprintf("has the tag %q, but a field tagged - is neither saved nor blended: keep one or the other", text)
	}
	return tag
}
