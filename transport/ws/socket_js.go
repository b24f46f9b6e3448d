package ws

// This uses the browser's WebSocket directly. Package websocket closes with statuses
// that browsers reject, so a socket that it gives up on stays open, and the browser
// makes every later attempt on that server wait behind an unanswered one.

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"syscall/js"

	"github.com/biota/biota/transport/internal/frame"
)

// maxUnread is how many messages may wait for read. The reader runs after each, so
// only a burst within one turn of the page can fill it.
const maxUnread = 1024

var errNotOpened = errors.New("the browser's console has the cause: check that the relay runs, " +
	"that its certificate is trusted, that it allows this page's origin, and that an https page uses wss://")

// socket is one WebSocket. Its handlers never block, since that would freeze the page.
type socket struct {
	ws       js.Value
	handlers map[string]js.Func
	messages chan js.Value
	closed   chan struct{}
	closing  sync.Once
	buf      [frame.MaxSize + 1]byte
}

func open(ctx context.Context, config *Config) (*socket, error) {
	ws, err := newWebSocket(config.URL)
	if err != nil {
		return nil, err
	}
	s := &socket{ws: ws, handlers: map[string]js.Func{}, messages: make(chan js.Value, maxUnread), closed: make(chan struct{})}
	opened := make(chan struct{})
	ws.Set("binaryType", "arraybuffer")
	s.handle("onopen", func(js.Value) { close(opened) })
	s.handle("onclose", func(js.Value) { s.close() }) // which also follows every error
	s.handle("onmessage", func(event js.Value) {
		select {
		case s.messages <- event.Get("data"):
		default:
		}
	})
	select {
	case <-opened:
		return s, nil
	case <-s.closed:
		return nil, errNotOpened
	case <-ctx.Done():
		s.close()
		return nil, fmt.Errorf("it did not answer: %w", ctx.Err())
	}
}

func newWebSocket(url string) (ws js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil { // as for ws:// from an https page
			err = fmt.Errorf("the browser refuses the URL: %v", thrown)
		}
	}()
	if rest, ok := strings.CutPrefix(url, "http"); ok {
		url = "ws" + rest
	}
	return js.Global().Get("WebSocket").New(url), nil
}

func (s *socket) handle(property string, handler func(event js.Value)) {
	s.handlers[property] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handler(args[0])
		return nil
	})
	s.ws.Set(property, s.handlers[property])
}

// read returns the next frame, which is valid until the next read.
func (s *socket) read() (frame.Frame, error) {
	var data js.Value
	select {
	case data = <-s.messages:
	case <-s.closed:
		if len(s.messages) == 0 { // the last may be the relay's reason
			return frame.Frame{}, net.ErrClosed
		}
		data = <-s.messages
	}
	if data.Type() == js.TypeString {
		return frame.Frame{}, fmt.Errorf("%w: a text message", frame.ErrMalformed)
	}
	n := js.CopyBytesToGo(s.buf[:], js.Global().Get("Uint8Array").New(data))
	return frame.Decode(s.buf[:n])
}

func (s *socket) write(message []byte) error {
	const isOpen = 1
	if s.ws.Get("readyState").Int() != isOpen {
		return net.ErrClosed
	}
	array := js.Global().Get("Uint8Array").New(len(message))
	js.CopyBytesToJS(array, message)
	s.ws.Call("send", array)
	return nil
}

// close ends the socket in any state, interrupts a read and does not wait.
func (s *socket) close() {
	s.closing.Do(func() {
		for property, handler := range s.handlers {
			s.ws.Set(property, nil)
			handler.Release()
		}
		s.ws.Call("close")
		close(s.closed)
	})
}
