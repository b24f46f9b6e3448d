package publish

// An entry is settled when the client is known to hold what its slot should. That takes an
// acknowledgement of a frame since which the slot has not changed. An older one, even of an
// equal value, does not do, because a value in between may be on its way.
//
// The client keeps what it was sent for as long as that may become a baseline, which it tells
// by one rule that is kept here: after each send, an entry holds no baseline but those that
// the send named, and takes a new one only from a later frame that is within the window.

import (
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/object"
	"github.com/biota/biota/replica/internal/wire"
)

// entry is one slot of one client.
type entry struct {
	stream *Stream
	slot   plan.ID // without a generation

	// What the slot should hold.
	record  *record // nil if nothing
	variant *variant
	watcher int32 // its index in the variant's watchers
	level   Level
	entryFlags

	// Frames, each 0 for never.
	lastSent     uint64
	sentSince    uint64 // the first in which the slot was sent as it is now
	acked        uint64 // the last that was acknowledged
	floor        uint64 // acknowledgements of earlier ones are ignored
	controlledAt uint64 // the last in which it was sent as controlled
	queuedAt     uint64 // since when it has waited

	base, older *version  // the last two that were acknowledged, or nil; base is of the frame acked
	olderAt     uint64    // older's frame
	transfer    *transfer // that is carrying it in chunks, or nil
}

// entryFlags are an entry's small fields, kept together so that they need no padding.
type entryFlags struct {
	controlled bool
	bundled    bool   // it is in the stream's bundle: the client controls it, or may think so
	queued     bool   // it is in the stream's queue
	size       uint16 // about how many bytes it last took
}

// unknownSize is the guess, in bytes, for an entry that has not been encoded.
const unknownSize = 32

// current returns what the slot should hold, or nil.
func (e *entry) current() *version {
	if e.variant == nil {
		return nil
	}
	return e.variant.current
}

func (e *entry) settled() bool { return e.sentSince != 0 && e.acked >= e.sentSince }

// entryOf returns the entry of an object's slot, which it makes if there is none.
func (s *Stream) entryOf(id plan.ID) *entry {
	e := s.entries[wire.SlotOf(id)]
	if e == nil {
		e = &entry{stream: s, slot: wire.SlotOf(id), entryFlags: entryFlags{size: unknownSize}}
		s.entries[e.slot] = e
	}
	return e
}

// show makes an entry follow an object, or changes its level.
func (s *Stream) show(e *entry, item Item) *entry {
	controlled := item.Level == Controlled
	e.level = item.Level
	if e.record != nil && e.controlled == controlled {
		return e
	}
	if e.record != nil {
		s.source.unwatch(e)
	}
	s.source.watch(e, item.ID, controlled)
	if controlled && !e.bundled {
		s.cancelTransfer(e)
		e.bundled, s.bundle = true, append(s.bundle, e)
	}
	s.markChanged(e)
	return e
}

// hide makes an entry follow nothing.
func (s *Stream) hide(e *entry) {
	s.source.unwatch(e)
	s.cancelTransfer(e)
	s.markChanged(e)
}

// markChanged notes that what the slot should hold has changed.
func (s *Stream) markChanged(e *entry) {
	e.sentSince = 0
	s.enqueue(e)
}

func (s *Stream) enqueue(e *entry) {
	if !e.queued && !e.bundled {
		e.queued, e.queuedAt, s.queue = true, s.source.frame, append(s.queue, e)
	}
}

// dropIfDone removes an entry in which the client surely holds nothing, and reports whether it
// has. Packets that are still on their way can do no harm to it.
func (s *Stream) dropIfDone(e *entry) bool {
	if e.record != nil || e.lastSent != 0 && !e.settled() {
		return false
	}
	if s.entries[e.slot] == e {
		delete(s.entries, e.slot)
	}
	return true
}

// encoded is an entry as it would be sent in this frame.
type encoded struct {
	entry *entry
	head  wire.Head
	delta []byte
}

// encode changes nothing in the entry.
func (s *Stream) encode(e *entry, out *encoded) {
	frame, v := s.source.frame, e.current()
	h := &out.head
	out.entry, out.delta, *h = e, nil, wire.Head{Context: wire.Context{Number: e.slot.Number()}, Slot: e.slot.Slot()}
	if v == nil {
		return
	}
	var from object.Baseline
	h.Form, h.Controlled, h.Gen = wire.Whole, e.controlled, v.id.Gen()
	if v.continues(e.base) {
		h.Form, h.Age, from.Base = wire.Changed, frame-e.acked, &e.base.Value
		h.Rested = h.Age > 1 && e.base.until == frame-1
		// A speed that was measured over a second ago says little.
		if gap := e.acked - e.olderAt; v.continues(e.older) && max(gap, h.Age) <= s.window/4 {
			h.Form, h.Gap = wire.Moving, gap
			from.Older, from.Age, from.Gap = &e.older.Value, int64(h.Age), int64(gap)
		}
	}
	out.delta = s.source.encode(v, from, wire.ChunkSize)
}

// sent is an entry in a packet or a transfer. It has a reference to its version.
type sent struct {
	entry   *entry
	version *version // nil if it was sent as gone
}

// markSent notes that what encode gave is on its way.
func (s *Stream) markSent(out *encoded) sent {
	e, frame, versions := out.entry, s.source.frame, &s.source.versions
	if out.head.Form != wire.Moving {
		versions.release(e.older)
		e.older = nil
	}
	if out.head.Form < wire.Changed {
		versions.release(e.base)
		e.base = nil
	}
	e.lastSent = frame
	if e.sentSince == 0 {
		e.sentSince = frame
		if out.head.Form == wire.Gone {
			e.floor = frame // the client will forget what came before
		}
	}
	if e.controlled {
		e.controlledAt = frame
	}
	return sent{e, e.current().retain()}
}

// arrived takes the acknowledgement of what was sent in a frame.
func (s *Stream) arrived(item sent, frame uint64) {
	e, versions := item.entry, &s.source.versions
	if frame <= e.acked || frame < e.floor {
		versions.release(item.version)
		return
	}
	versions.release(e.older)
	e.older, e.olderAt, e.base, e.acked = e.base, e.acked, item.version, frame
	if !e.bundled && !e.queued {
		s.dropIfDone(e)
	}
}

// lost queues an entry again, unless something later has been sent for it.
func (s *Stream) lost(item sent, frame uint64) {
	if e := item.entry; e.lastSent == frame && !e.settled() {
		s.enqueue(e)
	}
}
