package inputs

import (
	"bytes"
	"testing"
)

func logWithPlayers(players int) *Log {
	l := NewLog(players, 1, 60)
	for p := range players {
		l.AddPlayer(p, 0)
	}
	return l
}

func TestInputsAreTakenOnceInOrderAndNotFarAhead(t *testing.T) {
	l := logWithPlayers(2)
	l.Add(0, 1, []byte{9})
	l.Add(0, 0, []byte{1})
	l.Add(0, 0, []byte{2})
	if l.NextMissing(0) != 1 || l.Last(0)[0] != 1 || l.Last(1) != nil || l.Complete() != 0 {
		t.Errorf("it has %d inputs, the last %v, and knows %d ticks", l.NextMissing(0), l.Last(0), l.Complete())
	}
	for tick := range uint64(capacity + 1) {
		l.Add(0, tick, []byte{3})
	}
	if l.NextMissing(0) != MaxAhead || l.Row(0)[1] != 1 {
		t.Errorf("it has %d inputs, and the first row is %v", l.NextMissing(0), l.Row(0))
	}
}

func TestLeaversInputsPastTheFinalTickAreErased(t *testing.T) {
	l := logWithPlayers(2)
	for tick := range uint64(3) {
		l.Add(0, tick, []byte{5})
		l.Add(1, tick, []byte{6})
	}
	l.Finalize(1)
	l.KeepOnly(0b01)
	l.Finalize(99)
	if l.Final() != 3 || !bytes.Equal(l.Row(0), []byte{0b11, 5, 6}) || !bytes.Equal(l.Row(1), []byte{0b01, 5, 0}) {
		t.Errorf("final to %d, with rows %v and %v", l.Final(), l.Row(0), l.Row(1))
	}
}

func TestRingHoldsEveryRowFromOldestOn(t *testing.T) {
	l := logWithPlayers(1)
	for tick := range uint64(3 * capacity) {
		l.Add(0, tick, []byte{byte(tick % 251)})
		l.Finalize(max(tick+2, MaxAhead) - MaxAhead)
		if oldest := l.Oldest(); l.Row(oldest)[1] != byte(oldest%251) || l.Final()-oldest != min(l.Final(), l.MaxBehind()) {
			t.Fatalf("at tick %d the oldest row, %d, is %v", tick, oldest, l.Row(oldest))
		}
	}
}
