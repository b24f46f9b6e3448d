// Package wire encodes what a rollback session puts inside a sealed packet. Its decoders
// accept any bytes, and what they return is bounded by the size of a packet.
package wire

import "encoding/binary"

var little = binary.LittleEndian
