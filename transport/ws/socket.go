//go:build !js

package ws

import (
	"context"
	"fmt"
	"net/http"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport/internal/frame"
)

// socket is one WebSocket. Its reads and writes have no context: close interrupts them,
// and a cancellable context costs allocations for every frame.
type socket struct{ in frame.Reader }

func open(ctx context.Context, config *Config) (*socket, error) {
	conn, response, err := websocket.Dial(ctx, config.URL, &websocket.DialOptions{HTTPClient: config.Client})
	switch {
	case err == nil:
		return &socket{frame.Reader{Conn: conn}}, nil
	case response != nil && response.StatusCode != http.StatusSwitchingProtocols:
		return nil, fmt.Errorf("the server answered %d %s: check the URL, and whether it needs ws:// or wss://",
			response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil, err
}

// read returns the next frame, which is valid until the next read.
func (s *socket) read() (frame.Frame, error) { return s.in.Read(context.Background()) }

func (s *socket) write(message []byte) error {
	return s.in.Conn.Write(context.Background(), websocket.MessageBinary, message)
}

func (s *socket) close() { _ = s.in.Conn.CloseNow() }
