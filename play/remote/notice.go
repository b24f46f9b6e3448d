package remote

import (
	"errors"
	"runtime"
	"strings"
	"unicode"

	"github.com/biota/biota/replica"
)

// notice tells a player why nothing moves, and what they can do.
type notice struct{ heading, text string }

var (
	connecting = notice{"Connecting", "Asking the server for a seat."}
	lost       = notice{"Connection lost", "Trying again. If this lasts, check your network."}
	stopped    = notice{"Server stopped", "You go back in as soon as it runs again."}

	errNoAnswer = errors.New("the game's port does not answer, so a firewall may be in the way")
)

// failed returns the notice after an attempt that has failed.
func (n notice) failed(err error) notice {
	return notice{n.heading, sentence(err.Error()) + "Trying again."}
}

func refused(err error) notice {
	retry := "Start the game again to retry."
	if runtime.GOOS == "js" {
		retry = "Reload the page to retry."
	}
	reason := err.Error()
	// A DialFunc may have wrapped the refusal.
	if _, after, ok := strings.Cut(reason, replica.ErrRefused.Error()); ok {
		reason = strings.TrimPrefix(after, ":")
	}
	return notice{"Refused", sentence(reason) + retry}
}

// sentence makes one short, printable sentence of a reason, which may be a server's, and puts
// a space after it. For a blank reason it returns "".
func sentence(reason string) string {
	const maxRunes = 200
	runes := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, reason)))
	if len(runes) == 0 {
		return ""
	}
	runes = runes[:min(len(runes), maxRunes)]
	runes[0] = unicode.ToUpper(runes[0])
	if !strings.ContainsRune(".!?", runes[len(runes)-1]) {
		runes = append(runes, '.')
	}
	return string(runes) + " "
}
