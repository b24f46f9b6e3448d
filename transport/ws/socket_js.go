package ws

import (
	"context"
	"errors"

	"github.com/coder/websocket"
)

func open(ctx context.Context, config *Config) (*websocket.Conn, error) {
	socket, _, err := websocket.Dial(ctx, config.URL, nil)
	if err != nil {
		return nil, errors.New("the browser's console has the cause: check that the relay runs, " +
			"that its certificate is trusted, that it allows this page's origin, and that an https page uses wss://")
	}
	return socket, nil
}

// readContext is what interrupts a read, since closeSocket does not.
func readContext(ctx context.Context) context.Context { return ctx }

// closeSocket asks the relay to hang up. The library's Close holds a lock that its
// error handler needs, so on a dead connection it can freeze the page; and
// browsers reject the status that its CloseNow sends.
func closeSocket(socket *websocket.Conn) {
	_ = socket.Write(context.Background(), websocket.MessageBinary, bye)
}
