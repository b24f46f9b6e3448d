package queue

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/biota/biota/transport"
)

func TestQueueKeepsOrderInBoundedMemory(t *testing.T) {
	type item struct {
		addr   transport.Addr
		packet []byte
	}
	const limit = 32 << 10
	q, random := New(limit), rand.New(rand.NewPCG(1, 2))
	var model []item
	refused := 0
	for i := range 20000 {
		if filling := i/1000%2 == 0; (random.IntN(4) > 0) == filling {
			it := item{transport.Addr(fmt.Sprint(i)), bytes.Repeat([]byte{byte(i)}, random.IntN(600))}
			if Push(q, it.addr, it.packet) {
				model = append(model, it)
			} else if refused++; len(model) < limit/610 {
				t.Fatalf("refused a packet while holding only %d", len(model))
			}
			continue
		}
		addr, packet, ok := q.Pop()
		if ok != (len(model) > 0) {
			t.Fatalf("Pop says %v with %d queued", ok, len(model))
		}
		if ok {
			if addr != model[0].addr || !bytes.Equal(packet, model[0].packet) {
				t.Fatalf("popped %s's packet, want %s's", addr, model[0].addr)
			}
			model = model[1:]
		}
		if len(q.front) > limit || len(q.back) > limit || len(q.names) > maxNames {
			t.Fatalf("holding %d and %d bytes, and %d names", len(q.front), len(q.back), len(q.names))
		}
	}
	if refused == 0 {
		t.Error("the queue never filled")
	}
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	q, packet := New(4096), make([]byte, 100)
	if n := testing.AllocsPerRun(100, func() { Push(q, "peer", packet); q.Pop(); q.Pop() }); n != 0 {
		t.Errorf("%v allocations a packet", n)
	}
}
