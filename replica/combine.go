package replica

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/biota/biota/transport"
)

// Combine returns one transport for a server that listens on several, such as UDP for native
// clients beside a relay for browsers. A client's address on it is its transport's index, a slash
// and its address on that. It takes packets from each in turn, and closes none.
func Combine(transports ...transport.Transport) transport.Transport {
	return &combined{transports: slices.Clone(transports)}
}

type combined struct {
	transports []transport.Transport
	next       int
}

func (c *combined) Send(to transport.Addr, packet []byte) error {
	index, addr, ok := strings.Cut(string(to), "/")
	i, err := strconv.Atoi(index)
	if !ok || err != nil || i < 0 || i >= len(c.transports) {
		return fmt.Errorf("replica: the address %q is on none of the combined transports: start it with one's index and a slash", to)
	}
	return c.transports[i].Send(transport.Addr(addr), packet)
}

func (c *combined) Receive() (transport.Addr, []byte, bool) {
	for range c.transports {
		i := c.next
		c.next = (i + 1) % len(c.transports)
		if from, packet, ok := c.transports[i].Receive(); ok {
			return transport.Addr(strconv.Itoa(i)) + "/" + from, packet, true
		}
	}
	return "", nil, false
}
