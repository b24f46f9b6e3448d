package inputs

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/replica/internal/wire"
)

const tickRate = 60

// ends are a client's log and its queue on the server.
type ends struct {
	log    Log
	queue  Queue
	counts Counts
}

func newEnds(size int) *ends { return &ends{log: NewLog(size), queue: NewQueue(size, tickRate)} }

// add gives the client inputs of one byte.
func (e *ends) add(inputs ...byte) {
	for _, input := range inputs {
		e.log.Add([]byte{input}, 1000)
	}
}

// pack returns a packet that outlives the log's buffer.
func (e *ends) pack() wire.Inputs {
	in := e.log.Pack()
	in.Packed = slices.Clone(in.Packed)
	return in
}

func (e *ends) deliver(t *testing.T, in wire.Inputs) {
	t.Helper()
	_, fresh, err := e.queue.Unpack(nil, &in)
	if err != nil {
		t.Fatal(err)
	}
	e.queue.Add(&in, fresh, &e.counts)
}

// expectTicks runs a tick for each wanted input, where 0 stands for none.
func (e *ends) expectTicks(t *testing.T, want ...byte) {
	t.Helper()
	got := make([]byte, len(want))
	for i := range got {
		if input, ok := e.queue.Next(&e.counts); ok {
			got[i] = input[0]
		}
	}
	if !bytes.Equal(got, want) {
		t.Errorf("the ticks got %v, want %v", got, want)
	}
}

func TestEachInputIsUsedOnceWhateverOrderPacketsComeIn(t *testing.T) {
	e := newEnds(1)
	e.add(1, 2)
	first := e.pack()
	e.add(3, 4)
	second := e.pack()
	for _, in := range []wire.Inputs{second, first, second} {
		e.deliver(t, in)
	}
	e.expectTicks(t, 1, 2, 3, 4)
	if e.queue.Spare() != 0 || e.counts != (Counts{}) {
		t.Errorf("%d inputs are left, and the counts are %+v", e.queue.Spare(), e.counts)
	}
}

func TestAcknowledgedInputsAreKeptButNotSentAgain(t *testing.T) {
	e := newEnds(1)
	e.add(1, 2, 3)
	e.log.Acknowledge(2)
	if in := e.pack(); in.First != 3 || in.Count != 1 {
		t.Errorf("the packet has %d inputs from %d on, want only the third", in.Count, in.First)
	}
	e.log.Confirm(1)
	if e.log.Len() != 2 || e.log.At(2)[0] != 2 {
		t.Errorf("the log has %d inputs, and the second is %v", e.log.Len(), e.log.At(2))
	}
}

func TestLastInputStandsInForAQuarterOfASecond(t *testing.T) {
	e := newEnds(1)
	e.expectTicks(t, 0, 0) // before the first input, none is late
	e.add(7)
	e.deliver(t, e.pack())
	e.expectTicks(t, append(bytes.Repeat([]byte{7}, 1+tickRate/4), 0)...)
	e.add(8, 9)
	e.deliver(t, e.pack())
	e.expectTicks(t, 8, 9)
	if want := (Counts{Missed: tickRate/4 + 1}); e.counts != want {
		t.Errorf("the counts are %+v, want %+v", e.counts, want)
	}
}

func TestLongBacklogIsSkipped(t *testing.T) {
	e := newEnds(1)
	for input := range byte(40) {
		e.add(input + 1)
	}
	e.deliver(t, e.pack())
	e.expectTicks(t, 38, 39, 40)
	if want := (Counts{Skipped: 37}); e.counts != want {
		t.Errorf("the counts are %+v, want %+v", e.counts, want)
	}
}

func TestPacketHasTheNewestInputsThatFit(t *testing.T) {
	const size, count = 64, 30
	e, random, input := newEnds(size), rand.NewChaCha8([32]byte{1}), make([]byte, size)
	for range count {
		_, _ = random.Read(input)
		e.log.Add(input, count)
	}
	in := e.pack()
	if len(in.Packed) > wire.MaxInputBytes || in.Count < 2 || in.First+uint64(in.Count)-1 != count {
		t.Fatalf("the packet has %d inputs from %d on, in %d bytes", in.Count, in.First, len(in.Packed))
	}
	e.deliver(t, in)
	if got, _ := e.queue.Next(&e.counts); !bytes.Equal(got, e.log.At(in.First)) {
		t.Errorf("input %d arrived as %v, want %v", in.First, got, e.log.At(in.First))
	}
}

func TestPacerGainsTimeAtOnceAndGivesItBackSlowly(t *testing.T) {
	target := targetSpare(tickRate)
	for _, c := range []struct {
		name                   string
		reports, spare, gained int
	}{
		{"none to spare", 1, 0, target},
		{"just enough", 3 * tickRate, target, 0},
		{"too many for a second", tickRate, target + 3, 0},
		{"too many for longer", 2*tickRate + 1, target + 3, -3},
		{"far too many", tickRate, target + 10, -10},
	} {
		// run returns how many ticks were due in five seconds.
		run := func(p *Pacer) (due int) {
			for range 500 {
				due += p.Advance(10 * time.Millisecond)
			}
			return due
		}
		p := NewPacer(tickRate)
		p.Advance(time.Second / tickRate / 2) // so that rounding moves no tick past a run's end
		received := uint64(run(p))
		for range c.reports {
			p.Report(received, c.spare)
		}
		if gained := run(p) - 5*tickRate; gained != c.gained {
			t.Errorf("%s: the pacer gained %d ticks, want %d", c.name, gained, c.gained)
		}
	}
}

func TestPacerIgnoresReportsOfInputsFromBeforeItsLastChange(t *testing.T) {
	p := NewPacer(tickRate)
	for p.owed != 0 {
		p.Advance(10 * time.Millisecond)
	}
	if p.Report(p.made, 0); p.owed != 0 {
		t.Errorf("an old report made the pacer owe %v", p.owed)
	}
	if p.Report(p.made+1, 0); p.owed <= 0 {
		t.Errorf("a new report of none to spare made the pacer owe %v", p.owed)
	}
}
