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
	return notice{n.heading, sentence(err.Error()) + " Trying again."}
}

func refused(err error) notice {
	retry := "Start the game again to retry."
	if runtime.GOOS == "js" {
		retry = "Reload the page to retry."
	}
	return notice{"Refused", sentence(strings.TrimPrefix(err.Error(), replica.ErrRefused.Error()+": ")) + " " + retry}
}

// sentence makes one short, printable line of a reason, which may be a server's.
func sentence(reason string) string {
	const maxRunes = 200
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, strings.TrimRight(reason, ".")))
	if len(runes) > 0 {
		runes[0] = unicode.ToUpper(runes[0])
	}
	return string(runes[:min(len(runes), maxRunes)]) + "."
}
