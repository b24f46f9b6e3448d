package replica

import (
	"sync"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
)

const (
	maxRoomQueue = 1 << 20 // the bytes that may wait for one room
	queuedCost   = 32      // what a packet counts for beside its bytes and its address
	maxSorted    = 4096    // the most packets that one call reads for other rooms
)

// Port shares one transport among many rooms. It has no goroutine: a room that asks for a packet
// reads those of the others too, and queues them. It is safe for concurrent use.
type Port struct {
	mu        sync.Mutex // also makes the transport's callers take turns
	transport transport.Transport
	rooms     map[wire.RoomTag]*RoomConn
	dropped   Dropped
}

// NewPort returns a port with no rooms. Nothing else may use t, and the port never closes it.
func NewPort(t transport.Transport) *Port {
	return &Port{transport: t, rooms: map[wire.RoomTag]*RoomConn{}}
}

// Room returns the transport for the server of the named room. Close it when the room has ended.
// Until then, the same name gives the same transport.
func (p *Port) Room(name string) *RoomConn {
	p.mu.Lock()
	defer p.mu.Unlock()
	tag := wire.TagOf(name)
	if p.rooms[tag] == nil {
		p.rooms[tag] = &RoomConn{port: p, tag: tag}
	}
	return p.rooms[tag]
}

// Dropped counts the packets that reached no room.
func (p *Port) Dropped() Dropped {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.dropped
}

// sort queues the packets that have arrived, each for its room.
func (p *Port) sort() {
	for range maxSorted {
		from, packet, ok := p.transport.Receive()
		if !ok {
			return
		}
		tag, _, _, ok := wire.CutPrefix(packet)
		switch r := p.rooms[tag]; {
		case !ok || len(packet) > transport.MaxPacket:
			p.dropped.Malformed++
		case r == nil:
			p.dropped.Foreign++
		case !r.waiting.add(from, packet):
			p.dropped.Excess++
		}
	}
}

// RoomConn is the [transport.Transport] of one room of a [Port]. One goroutine at a time uses it,
// and each room may have its own.
type RoomConn struct {
	port    *Port
	tag     wire.RoomTag
	waiting batch // under the port's lock
	reading batch // the room's own
}

func (r *RoomConn) isOpen() bool { return r.port.rooms[r.tag] == r }

// Send passes a packet to the port's transport.
func (r *RoomConn) Send(to transport.Addr, packet []byte) error {
	r.port.mu.Lock()
	defer r.port.mu.Unlock()
	if !r.isOpen() {
		return transport.ErrClosed
	}
	return r.port.transport.Send(to, packet)
}

// Receive returns the next packet that has arrived for this room.
func (r *RoomConn) Receive() (from transport.Addr, packet []byte, ok bool) {
	if from, packet, ok = r.reading.Take(); ok {
		return from, packet, true
	}
	r.reading.empty()
	r.port.mu.Lock()
	defer r.port.mu.Unlock()
	if r.isOpen() {
		r.port.sort()
		r.reading, r.waiting = r.waiting, r.reading
	}
	return r.reading.Take()
}

// Close frees the room's name. Its error is always nil.
func (r *RoomConn) Close() error {
	r.port.mu.Lock()
	defer r.port.mu.Unlock()
	if r.isOpen() {
		delete(r.port.rooms, r.tag)
	}
	r.waiting = batch{}
	return nil
}

// batch is a queue of at most maxRoomQueue bytes.
type batch struct {
	packet.Queue
	cost int
}

func (b *batch) add(from transport.Addr, packet []byte) bool {
	cost := b.cost + queuedCost + len(from) + len(packet)
	if cost > maxRoomQueue {
		return false
	}
	b.Add(from, packet)
	b.cost = cost
	return true
}

// empty keeps the memory, unless a flood has made that large.
func (b *batch) empty() {
	if b.cost > maxRoomQueue/4 {
		*b = batch{}
	}
	b.Reset()
	b.cost = 0
}
