package lobby

import (
	"strings"
	"unicode"
)

// The limits on what members write, in characters.
const (
	MaxName = 24
	MaxChat = 200
)

// A member may chat once a second, and change its name as often, after these bursts.
const (
	chatBurst   = 5
	renameBurst = 2
)

// clean returns at most limit characters of text, as one line on which no terminal or
// text renderer acts. Every receiver cleans again, since a sender may not have.
func clean(text string, limit int) string {
	const nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need them
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r != nonJoiner && r != joiner && unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, text)
	runes := []rune(strings.Join(strings.Fields(text), " "))
	return strings.Trim(string(runes[:min(len(runes), limit)]), string([]rune{' ', nonJoiner, joiner}))
}
