package channel

// This calls the browser's WebRTC directly. pion's wrapper of it would add much of its
// native stack to the page, and cannot say which path was chosen.

import (
	"context"
	"fmt"
	"syscall/js"

	"github.com/biota/biota/transport/internal/signal"
)

// MaxBuffered is how many bytes a channel may hold. A browser counts only those that it has
// not sent, and under loss it sends slowly, so more would only arrive stale.
const MaxBuffered = 16 << 10

// congestedAt is how many bytes show that the browser holds packets back.
const congestedAt = 2 * signal.MaxMessage

// object is what js.ValueOf turns into a JavaScript object.
type object = map[string]any

var uint8Array = js.Global().Get("Uint8Array")

// browserChannel is one RTCPeerConnection. Its handlers never block, since that would freeze the page.
type browserChannel struct {
	conn, data js.Value
	releases   []func()
}

// New returns a channel that has yet to offer or answer.
func New(server Config, on Events) (_ Channel, err error) {
	defer catch(&err)
	var servers []any
	for _, url := range server.URLs {
		servers = append(servers, object{"urls": url, "username": server.Username, "credential": server.Password})
	}
	c := &browserChannel{conn: js.Global().Get("RTCPeerConnection").New(object{"iceServers": servers})}
	c.data = c.conn.Call("createDataChannel", "", object{"negotiated": true, "id": 0, "ordered": false, "maxRetransmits": 0})
	c.data.Set("binaryType", "arraybuffer")

	buf := make([]byte, signal.MaxMessage+1) // so that one which is too long shows as such
	c.handle(c.data, "onmessage", func(event js.Value) {
		if data := event.Get("data"); data.Type() != js.TypeString {
			on.Message(buf[:js.CopyBytesToGo(buf, uint8Array.New(data))])
		}
	})
	c.handle(c.data, "onclose", func(js.Value) { on.Failed() })
	c.handle(c.conn, "ondatachannel", func(js.Value) { on.Failed() }) // each would cost memory
	c.handle(c.conn, "onicecandidate", func(event js.Value) {
		if found := event.Get("candidate"); found.Truthy() {
			on.Candidate(found.Get("candidate").String())
		}
	})
	return c, nil
}

func (c *browserChannel) handle(target js.Value, property string, handler func(event js.Value)) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handler(args[0])
		return nil
	})
	target.Set(property, f)
	c.releases = append(c.releases, func() {
		target.Set(property, nil)
		f.Release()
	})
}

// catch turns an exception, which syscall/js raises as a panic, into an error.
func catch(err *error) {
	if thrown := recover(); thrown != nil {
		*err = fmt.Errorf("the browser's WebRTC: %v", thrown)
	}
}

// await calls a method of the connection that returns a promise, and waits for its result.
func (c *browserChannel) await(ctx context.Context, method string, args ...any) (_ js.Value, err error) {
	defer catch(&err)
	promise := js.Global().Get("Promise").Call("allSettled", []any{c.conn.Call(method, args...)})
	settled := make(chan js.Value, 1)
	var then js.Func
	then = js.FuncOf(func(_ js.Value, args []js.Value) any {
		then.Release()
		settled <- args[0].Index(0)
		return nil
	})
	promise.Call("then", then)
	select {
	case result := <-settled:
		if result.Get("status").String() != "fulfilled" {
			return js.Value{}, js.Error{Value: result.Get("reason")}
		}
		return result.Get("value"), nil
	case <-ctx.Done():
		return js.Value{}, ctx.Err()
	}
}

// Offer makes an answer instead, once there is an offer to answer.
func (c *browserChannel) Offer(ctx context.Context) (string, error) {
	if _, err := c.await(ctx, "setLocalDescription"); err != nil {
		return "", err
	}
	return c.conn.Get("localDescription").Get("sdp").String(), nil
}

func (c *browserChannel) Answer(ctx context.Context, offer string) (string, error) {
	if _, err := c.await(ctx, "setRemoteDescription", object{"type": "offer", "sdp": offer}); err != nil {
		return "", err
	}
	return c.Offer(ctx)
}

func (c *browserChannel) Accept(ctx context.Context, answer string) error {
	_, err := c.await(ctx, "setRemoteDescription", object{"type": "answer", "sdp": answer})
	return err
}

func (c *browserChannel) AddCandidate(ctx context.Context, line string) error {
	_, err := c.await(ctx, "addIceCandidate", object{"candidate": line, "sdpMLineIndex": 0})
	return err
}

func (c *browserChannel) Send(message []byte) bool {
	return c.data.Get("readyState").String() == "open" && c.sendOpen(message) == nil
}

func (c *browserChannel) sendOpen(message []byte) (err error) {
	defer catch(&err)
	array := uint8Array.New(len(message))
	js.CopyBytesToJS(array, message)
	c.data.Call("send", array)
	return nil
}

func (c *browserChannel) Buffered() int { return c.data.Get("bufferedAmount").Int() }

func (c *browserChannel) ViaTURN(ctx context.Context) bool {
	report, err := c.await(ctx, "getStats")
	if err != nil {
		return false
	}
	all := js.Global().Get("Array").Call("from", report.Call("values"))
	for i := range all.Length() {
		// Firefox marks the pair itself, and the others name it in the transport's entry.
		pair := all.Index(i)
		if !pair.Get("selected").Truthy() {
			pair = report.Call("get", pair.Get("selectedCandidatePairId"))
		}
		if pair.Truthy() {
			local := report.Call("get", pair.Get("localCandidateId"))
			return local.Truthy() && (local.Get("candidateType").String() == "relay" || local.Get("relayProtocol").Truthy())
		}
	}
	return false
}

func (c *browserChannel) Close() {
	for _, release := range c.releases {
		release()
	}
	c.conn.Call("close")
}
