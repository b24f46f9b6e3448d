package play

import (
	"crypto/rand"
	"syscall/js"
)

// machineID returns random text that the browser keeps for this site.
func machineID() (id string) {
	id = rand.Text()
	// A browser that forbids storage throws. The id then lasts as long as the page.
	defer func() { _ = recover() }()
	const key = "biota.machine"
	storage := js.Global().Get("localStorage")
	if kept := storage.Call("getItem", key); kept.Truthy() {
		return kept.String()
	}
	storage.Call("setItem", key, id)
	return id
}
