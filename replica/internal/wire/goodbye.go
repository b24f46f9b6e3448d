package wire

import (
	"strings"
	"unicode"

	"github.com/biota/biota/internal/packet"
)

// MaxReason is the most bytes of a reason that are sent.
const MaxReason = 300

// Ending is why a connection ends, or is refused.
type Ending byte

// The endings. 0 is none.
const (
	Kicked Ending = iota + 1
	TimedOut
	Stopped
	Replaced
	Full
	BadToken
	OtherBuild
)

// Goodbye ends a connection, or refuses one.
type Goodbye struct {
	Ending Ending
	Reason string // what there is to say beyond the ending, if anything
}

func (g Goodbye) append(dst []byte) []byte {
	return packet.AppendSized(append(dst, byte(g.Ending)), g.Reason[:min(len(g.Reason), MaxReason)])
}

// readGoodbye makes the reason safe to print.
func readGoodbye(r *packet.Reader) Goodbye {
	ending := Ending(r.UpTo(uint64(OtherBuild)))
	r.Require(ending != 0)
	return Goodbye{ending, strings.Map(func(c rune) rune {
		if !unicode.IsGraphic(c) {
			return unicode.ReplacementChar
		}
		return c
	}, string(r.Sized(MaxReason)))}
}
