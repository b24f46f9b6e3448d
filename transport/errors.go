package transport

import "errors"

// Errors that Send wraps in each of the sub-packages.
var (
	ErrTooLarge = errors.New("the packet is larger than transport.MaxPacket (1200 bytes)")
	ErrClosed   = errors.New("the transport is closed")
)
