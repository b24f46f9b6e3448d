package inputs

import (
	"bytes"
	"testing"
)

func seated(players int) *Log {
	l := NewLog(players, 1)
	for p := range players {
		l.Seat(p, 0)
	}
	return l
}

func TestInputsAreTakenOnceInOrderAndNotFarAhead(t *testing.T) {
	l := seated(2)
	l.Add(0, 1, []byte{9})
	l.Add(0, 0, []byte{1})
	l.Add(0, 0, []byte{2})
	if l.Have(0) != 1 || l.Last(0)[0] != 1 || l.Last(1) != nil || l.Known() != 0 {
		t.Errorf("it has %d inputs, the last %v, and knows %d ticks", l.Have(0), l.Last(0), l.Known())
	}
	for tick := range uint64(capacity + 1) {
		l.Add(0, tick, []byte{3})
	}
	if l.Have(0) != Ahead || l.Row(0)[1] != 1 {
		t.Errorf("it has %d inputs, and the first row is %v", l.Have(0), l.Row(0))
	}
}

func TestLeaversInputsPastTheCutAreErased(t *testing.T) {
	l := seated(2)
	for tick := range uint64(3) {
		l.Add(0, tick, []byte{5})
		l.Add(1, tick, []byte{6})
	}
	l.Settle(1)
	l.Keep(0b01)
	l.Settle(99)
	if l.Final() != 3 || !bytes.Equal(l.Row(0), []byte{0b11, 5, 6}) || !bytes.Equal(l.Row(1), []byte{0b01, 5, 0}) {
		t.Errorf("final to %d, with rows %v and %v", l.Final(), l.Row(0), l.Row(1))
	}
}

func TestRingHoldsEveryRowFromOldestOn(t *testing.T) {
	l := seated(1)
	for tick := range uint64(3 * capacity) {
		l.Add(0, tick, []byte{byte(tick % 251)})
		l.Settle(max(tick+2, Ahead) - Ahead)
		if oldest := l.Oldest(); l.Row(oldest)[1] != byte(oldest%251) || l.Final()-oldest != min(l.Final(), Behind) {
			t.Fatalf("at tick %d the oldest row, %d, is %v", tick, oldest, l.Row(oldest))
		}
	}
}
