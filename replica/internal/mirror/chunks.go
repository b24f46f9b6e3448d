package mirror

import (
	"errors"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/replica/internal/wire"
)

// lane gathers the chunks of one transfer. The size that a chunk claims may be false, so
// memory is taken only as far as the chunks have come.
type lane struct {
	serial uint64
	size   int
	data   []byte
	have   []bool // by chunk
	first  int    // the first chunk that is missing
}

func (l *lane) done() bool { return l.first*wire.ChunkSize >= l.size }

// takeChunk keeps a chunk from a packet of the given frame, and its transfer if that is then whole.
func (m *Mirror) takeChunk(frame uint64, c *wire.Chunk) error {
	l := &m.lanes[c.Lane]
	if c.Serial > l.serial {
		*l = lane{serial: c.Serial, size: c.Size}
	}
	if c.Serial < l.serial || l.done() {
		return nil
	}
	if c.Size != l.size || c.Index >= l.first+wire.ChunkWindow {
		return packet.ErrMalformed
	}
	start := c.Index * wire.ChunkSize
	if more := start + len(c.Data) - len(l.data); more > 0 {
		if err := m.withMemory(func() error { return m.allowance.spend(int64(more)) }); err != nil {
			return err
		}
		l.data, l.have = append(l.data, make([]byte, more)...), append(l.have, make([]bool, c.Index+1-len(l.have))...)
	}
	copy(l.data[start:], c.Data)
	for l.have[c.Index] = true; l.first < len(l.have) && l.have[l.first]; {
		l.first++
	}
	if !l.done() {
		return nil
	}
	r := packet.NewReader(l.data)
	l.data, l.have = nil, nil
	sent, body := r.UpTo(frame), r.Rest()
	err := r.End()
	if err == nil && c.Lane == wire.BundleLane {
		err = m.take(sent, body, nil)
	} else if err == nil {
		err = m.take(sent, nil, body)
	}
	if errors.Is(err, ErrLate) {
		return nil // the server has given this transfer up, and sent something later
	}
	return err
}
