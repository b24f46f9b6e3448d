package browser

import (
	"syscall/js"
	"time"
)

// yield waits for a message to itself, since browsers delay timers, by a second or more
// in a hidden tab. The timer is for a caller inside a callback: no message can arrive
// until that returns, but Go's own timers still fire.
func yield() {
	turn := make(chan struct{})
	ports := js.Global().Get("MessageChannel").New()
	var onMessage js.Func
	onMessage = js.FuncOf(func(js.Value, []js.Value) any {
		ports.Get("port1").Call("close")
		onMessage.Release()
		close(turn)
		return nil
	})
	ports.Get("port1").Set("onmessage", onMessage)
	ports.Get("port2").Call("postMessage", nil)
	select {
	case <-turn:
	case <-time.After(time.Millisecond):
	}
}
