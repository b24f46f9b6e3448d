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
