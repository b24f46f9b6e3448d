package queue

import "testing"

func TestASenderWhoFloodsLosesOnlyItsOwnPackets(t *testing.T) {
	const limit = 1000
	q, packet := New(1<<20), make([]byte, 400)
	var flooder, other Share
	for i := range 100 {
		if got := flooder.Push(q, limit, "flooder", packet); got != (i < 2) {
			t.Fatalf("packet %d was queued: %v", i, got)
		}
	}
	if !other.Push(q, limit, "other", packet) {
		t.Error("the other sender's packet was dropped")
	}
	from, popped, _ := q.Pop()
	if flooder.Release(from, popped); !flooder.Push(q, limit, "flooder", packet) {
		t.Error("a popped packet made no room")
	}
}
