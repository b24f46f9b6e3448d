package ebitengine

import "syscall/js"

// copyText puts text on the clipboard. A page that may not, as one over plain HTTP, offers it in a dialog.
func copyText(text string) error {
	offer := js.Global().Get("prompt").Call("bind", js.Global(), "Copy the invite:", text)
	if clipboard := js.Global().Get("navigator").Get("clipboard"); clipboard.Truthy() {
		clipboard.Call("writeText", text).Call("catch", offer)
	} else {
		js.Global().Call("setTimeout", offer)
	}
	return nil
}

// pasteText finds nothing: a page has no start screen, since its invites are links.
func pasteText() (string, error) { return "", errNoInvite }
