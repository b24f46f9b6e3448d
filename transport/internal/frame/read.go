package frame

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/coder/websocket"
)

// Reader reads frames into one buffer, however long a message claims to be.
type Reader struct {
	Conn *websocket.Conn
	buf  [MaxSize + 1]byte
}

// Read returns the next frame, which is valid until the next Read.
func (r *Reader) Read(ctx context.Context) (Frame, error) {
	kind, message, err := r.Conn.Reader(ctx)
	if err != nil {
		return Frame{}, err
	}
	if kind != websocket.MessageBinary {
		return Frame{}, fmt.Errorf("%w: a text message", ErrMalformed)
	}
	// io.ReadFull would report a connection that broke and a short message alike.
	n := 0
	for err == nil && n < len(r.buf) {
		var more int
		more, err = message.Read(r.buf[n:])
		n += more
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return Frame{}, err
	}
	return Decode(r.buf[:n])
}
