package replica

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/reliable"
)

// Message is a value that the other end has sent.
type Message struct {
	Seat  int // the client's
	Value any
}

const (
	maxMessage       = 64 << 10 // encoded
	maxMessageMemory = 1 << 20  // decoded
	maxUnanswered    = 1024     // messages that the other end has not acknowledged
)

func newMessageStream() *reliable.Stream {
	return reliable.New(reliable.Limits{MaxMessage: maxMessage, MaxPending: maxUnanswered})
}

var anyType = plan.For[any]()

// messageCodec encodes a message as a save does an interface field.
type messageCodec struct {
	schema   *plan.Schema
	redactor plan.Redactor
	buf      []byte
}

func newMessageCodec(s *plan.Schema) messageCodec {
	return messageCodec{schema: s, redactor: s.Redactor()}
}

// send queues m, without the fields that a client which controls nothing would not get, or with
// fromClient, without those tagged server.
func (c *messageCodec) send(stream *reliable.Stream, m any, fromClient bool) error {
	if m == nil {
		return errors.New("replica: Send was given nil: give it a value of a type that is registered with biota.RegisterValue")
	}
	var copied any
	f := (&plan.Copier{Schema: c.schema}).Copy(anyType, unsafe.Pointer(&copied), unsafe.Pointer(&m))
	if f == nil {
		c.redactor.Redact(anyType, unsafe.Pointer(&copied), fromClient, 0)
		c.buf, f = (&plan.Encoder{Schema: c.schema}).Append(c.buf[:0], anyType, unsafe.Pointer(&copied))
	}
	if f == nil && len(c.buf) <= maxMessage {
		// What the other end would drop must not seem to be on its way.
		if _, _, err := c.decode(c.buf); err != nil {
			return fmt.Errorf("%w: the %T would take over 1 MiB when it arrives: split it", ErrTooLong, m)
		}
	}
	if f != nil {
		return fmt.Errorf("replica: Send: %w", f.In("the message"))
	}
	switch err := stream.Send(c.buf); {
	case errors.Is(err, reliable.ErrTooLong):
		return fmt.Errorf("%w: the %T has %d bytes, and the limit is %d: split it, or keep it in an object", ErrTooLong, m, len(c.buf), maxMessage)
	case err != nil:
		return fmt.Errorf("%w: %d are not yet acknowledged: send fewer, or try again later", ErrTooFast, maxUnanswered)
	}
	return nil
}

// decode also returns how much memory it took, even if it fails.
func (c *messageCodec) decode(data []byte) (m any, memory int64, err error) {
	d := plan.Decoder{Schema: c.schema, Data: data, Budget: maxMessageMemory}
	if f := d.Decode(anyType, unsafe.Pointer(&m)); f != nil || len(d.Data) > 0 || m == nil {
		return nil, maxMessageMemory - d.Budget, packet.ErrMalformed
	}
	return m, maxMessageMemory - d.Budget, nil
}
