//go:build !js

package ebitengine

import (
	"errors"

	"github.com/atotto/clipboard"
)

// copyText puts text on the clipboard. Its error is for the player.
func copyText(text string) error {
	if clipboard.WriteAll(text) != nil {
		return errors.New("there is no clipboard: install xclip or wl-clipboard, or copy the host's invite from their terminal")
	}
	return nil
}

// pasteText returns the clipboard's text. Its error is for the player.
func pasteText() (string, error) {
	text, err := clipboard.ReadAll()
	if clipboard.Unsupported {
		return "", errors.New("there is no clipboard: install xclip or wl-clipboard, or start the game with -join and the invite")
	} else if err != nil {
		return "", errNoInvite // an empty clipboard is an error on most systems
	}
	return text, nil
}
