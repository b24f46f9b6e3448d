//go:build !js

package ws

import (
	"context"
	"fmt"
	"net/http"

	"github.com/coder/websocket"
)

func open(ctx context.Context, config *Config) (*websocket.Conn, error) {
	socket, response, err := websocket.Dial(ctx, config.URL, &websocket.DialOptions{HTTPClient: config.Client})
	switch {
	case err == nil:
		return socket, nil
	case response != nil && response.StatusCode != http.StatusSwitchingProtocols:
		return nil, fmt.Errorf("the server answered %d %s: check the URL, and whether it needs ws:// or wss://",
			response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil, err
}

// readContext is never cancelled: closeSocket interrupts a read, and a cancellable
// context costs allocations for every frame.
func readContext(context.Context) context.Context { return context.Background() }

func closeSocket(socket *websocket.Conn) { _ = socket.CloseNow() }
