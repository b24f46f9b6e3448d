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
	Wire  Wire
	fault string
}

// Wire says what a server's clients get of a field. It reaches no checksum, fingerprint or save.
type Wire struct {
	Server  bool    // nothing
	Private bool    // nothing, unless the client controls the object
	Step    float64 // its numbers go as the nearest multiple of this; 0 for exact
}

// Hides reports whether a client does not get the field.
func (w Wire) Hides(controls bool) bool { return w.Server || w.Private && !controls }

// Blend says how Interpolate treats the numbers in a field.
type Blend struct {
	On    bool
	Angle bool
	Turn  float64 // the length of an Angle's full turn; 0 for radians, which integers cannot hold
	Max   float64 // a longer jump is not blended; 0 for no limit
}

func (b Blend) inRadians() bool { return b.Angle && b.Turn == 0 }

// parseLength reads a finite number above 0.
func parseLength(text string) (float64, bool) {
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && v > 0 && !math.IsInf(v, 0)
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
		case key == "angle":
			turn, ok := parseLength(value)
			if !ok {
				tag.fault = fmt.Sprintf("has the tag %q: give the length of a full turn as a number above 0, as in angle=360", word)
			}
			tag.Blend.On, tag.Blend.Angle, tag.Blend.Turn = true, true, turn
		case key == "was" && value != "":
			tag.Was = append(tag.Was, value)
		case key == "lerp" && valued:
			limit, ok := parseLength(value)
			if !ok {
				tag.fault = fmt.Sprintf("has the tag %q: give the longest jump to blend as a number above 0, as in lerp=50", word)
			}
			tag.Blend.On, tag.Blend.Max = true, limit
		case word == "server":
			tag.Wire.Server = true
		case word == "private":
			tag.Wire.Private = true
		case key == "quantize":
			if tag.Wire.Step, ok = parseLength(value); !ok {
				tag.fault = fmt.Sprintf("has the tag %q: give the step to round to as a number above 0, as in quantize=0.01", word)
			}
		default:
			tag.fault = fmt.Sprintf("has the unknown tag %q: use -, was=Old, lerp, lerp=MAX, angle, angle=TURN, server, private or quantize=STEP", word)
		}
	}
	if tag.Skip && tag.Wire != (Wire{}) || tag.Wire.Server && tag.Wire != (Wire{Server: true}) {
		tag.fault = fmt.Sprintf("has the tag %q, but a field tagged - or server is never sent: keep one or the other", text)
	}
	if tag.Skip && (tag.Blend.On || tag.Was != nil) {
		tag.fault = fmt.Sprintf("has the tag %q, but a field tagged - is neither saved nor blended: keep one or the other", text)
	}
	return tag
}
