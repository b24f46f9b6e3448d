package wire

import (
	"slices"

	"github.com/biota/biota/internal/packet"
)

// The limits on a Reply.
const (
	MaxRuns       = 24  // of acknowledged packets
	MaxInputs     = 256 // in one packet
	MaxInputSize  = 500 // of one input, in bytes
	MaxInputBytes = 560 // of a packet's inputs, when packed
)

// Run is the packet numbers from First up to End.
type Run struct{ First, End uint64 }

// Acks lists the newest packets that have been taken, in runs, the newest first.
type Acks []Run

// Add notes a number that is not in the list. It forgets the oldest run if there are too many.
func (a *Acks) Add(number uint64) {
	runs, i := *a, 0
	for i < len(runs) && runs[i].First > number {
		i++
	}
	joinsNewer, joinsOlder := i > 0 && runs[i-1].First == number+1, i < len(runs) && runs[i].End == number
	switch {
	case joinsNewer && joinsOlder:
		runs[i-1].First = runs[i].First
		runs = slices.Delete(runs, i, i+1)
	case joinsNewer:
		runs[i-1].First--
	case joinsOlder:
		runs[i].End++
	default:
		runs = slices.Insert(runs, i, Run{number, number + 1})
	}
	*a = runs[:min(len(runs), MaxRuns)]
}

// End returns the number after the newest, or 0.
func (a Acks) End() uint64 {
	if len(a) == 0 {
		return 0
	}
	return a[0].End
}

// Has reports whether a number is in the list.
func (a Acks) Has(number uint64) bool {
	for _, run := range a {
		if number >= run.First {
			return number < run.End
		}
	}
	return false
}

// Inputs are a client's consecutive inputs, as [packet.Pack] leaves them.
type Inputs struct {
	First  uint64 // inputs count from 1
	Count  int
	Packed []byte
}

// Reply is a packet from a client.
type Reply struct {
	Acks     Acks
	AckDelay uint64 // the milliseconds since the newest of those was taken
	Inputs   Inputs
	Probe    uint64 // echoes the server's, if not 0
	Leaving  bool
	Messages []byte // a part of the reliable stream
}

// Append encodes p.
func (p *Reply) Append(dst []byte) []byte {
	dst = append(dst, packet.Flags(p.Inputs.Count > 0, p.Probe != 0, p.Leaving), byte(len(p.Acks)))
	for i, run := range p.Acks {
		if i == 0 {
			dst = packet.AppendNumbers(dst, p.AckDelay, run.End, run.End-run.First)
		} else {
			dst = packet.AppendNumbers(dst, p.Acks[i-1].First-run.End, run.End-run.First)
		}
	}
	if in := &p.Inputs; in.Count > 0 {
		dst = packet.AppendSized(packet.AppendNumbers(dst, in.First, uint64(in.Count)), in.Packed)
	}
	if p.Probe != 0 {
		dst = little.AppendUint64(dst, p.Probe)
	}
	return append(dst, p.Messages...)
}

// Decode replaces p, and reuses the memory of its Acks.
func (p *Reply) Decode(src []byte) error {
	r := packet.NewReader(src)
	*p = Reply{Acks: p.Acks[:0]}
	var inputs, probe bool
	r.Flags(&inputs, &probe, &p.Leaving)
	var run Run
	for i := range r.UpTo(MaxRuns) {
		if i == 0 {
			p.AckDelay, run.End = r.UpTo(1<<30), r.Number()
		} else {
			run.End = run.First - r.UpTo(run.First)
		}
		run.First = run.End - r.UpTo(run.End)
		r.Require(run.First < run.End)
		p.Acks = append(p.Acks, run)
	}
	if inputs {
		p.Inputs = Inputs{r.Number(), int(r.UpTo(MaxInputs)), r.Sized(MaxInputBytes)}
		r.Require(p.Inputs.First > 0)
	}
	if probe {
		p.Probe = r.Fixed(8)
	}
	p.Messages = r.Rest()
	return r.End()
}
