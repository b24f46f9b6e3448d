package reliable

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/internal/packet"
)

const roundTrip = 100 * time.Millisecond

var limits = Limits{MaxMessage: 5000, MaxPending: 64}

func drain(s *Stream) (messages [][]byte) {
	for m, ok := s.Next(); ok; m, ok = s.Next() {
		messages = append(messages, bytes.Clone(m))
	}
	return messages
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// checkBounds fails if a stream holds more than its limits allow.
func checkBounds(t *testing.T, s *Stream) {
	t.Helper()
	if l := s.limits; len(s.in.data) > l.MaxMessage+window+10 || len(s.in.runs) > maxRuns ||
		len(s.out.data) > l.MaxPending*(l.MaxMessage+3) || s.out.next-s.out.acked > window {
		t.Fatalf("it holds %d bytes in %d runs, and %d to send, with %d on their way",
			len(s.in.data), len(s.in.runs), len(s.out.data), s.out.next-s.out.acked)
	}
}

func TestMessagesArriveOnceAndInOrderOverAnyNetwork(t *testing.T) {
	type flying struct {
		to   int
		at   time.Duration
		part []byte
	}
	for seed := range uint64(100) {
		source := rand.NewChaCha8([32]byte{byte(seed)})
		rng := rand.New(source)
		loss, jitter, longest, mostRoom := 0.6*rng.Float64(), 1+rng.Int64N(3e8), 1+rng.IntN(1<<rng.IntN(13)), MinRoom+rng.IntN(1200)
		ends := [2]*Stream{New(limits), New(limits)}
		var sent, got [2][][]byte
		var air []flying
		now := time.Duration(0)
		for ; now < 2*time.Second || ends[0].Pending()+ends[1].Pending()+len(air) > 0; now += 10 * time.Millisecond {
			if now > time.Hour {
				t.Fatalf("seed %d: it does not finish", seed)
			}
			air = slices.DeleteFunc(air, func(f flying) bool {
				if f.at <= now {
					must(t, ends[f.to].Receive(f.part))
				}
				return f.at <= now
			})
			for i, s := range ends {
				if now < 2*time.Second {
					message := make([]byte, rng.IntN(longest+1))
					_, _ = source.Read(message)
					if s.Send(message) == nil {
						sent[i] = append(sent[i], message)
					}
				}
				if now > time.Second || seed%2 == 0 { // a slow reader holds up the sender, and loses nothing
					got[1-i] = append(got[1-i], drain(s)...)
				}
				if checkBounds(t, s); !s.Due(now, roundTrip) {
					continue
				}
				room := rng.IntN(mostRoom + 1)
				part := s.Append([]byte{7}, room, now, roundTrip)[1:]
				if len(part) > room {
					t.Fatalf("seed %d: %d bytes in room for %d", seed, len(part), room)
				}
				for copies := 1 + rng.IntN(10)/9; copies > 0 && rng.Float64() >= loss; copies-- {
					air = append(air, flying{1 - i, now + roundTrip/2 + time.Duration(rng.Int64N(jitter)), part})
				}
			}
		}
		for i := range ends {
			if len(sent[i]) < limits.MaxPending || !slices.EqualFunc(sent[i], got[i], bytes.Equal) {
				t.Fatalf("seed %d: %d messages were sent, and %d came, or others", seed, len(sent[i]), len(got[i]))
			}
		}
	}
}

func TestOnlyWhatWasLostIsSentAgainAndOnlyAfterARoundTrip(t *testing.T) {
	a, b := New(limits), New(limits)
	for _, text := range []string{"lost", "arrives"} {
		must(t, a.Send([]byte(text)))
		if part := a.Append(nil, 100, 0, roundTrip); text != "lost" {
			must(t, b.Receive(part))
		}
	}
	must(t, a.Receive(b.Append(nil, 100, 0, roundTrip)))
	if a.Due(roundTrip, roundTrip) || b.Due(roundTrip, roundTrip) || len(drain(b)) > 0 || a.Pending() != 2 {
		t.Fatal("something happened before the loss could be known")
	}
	again := a.Append(nil, 100, RetryAfter(roundTrip), roundTrip)
	must(t, b.Receive(again))
	if got := drain(b); bytes.Contains(again, []byte("arrives")) || len(got) != 2 {
		t.Errorf("it sent %q, which gave %q", again, got)
	}
}

func TestEndThatNeverAnswersFillsTheLimitAndNoMore(t *testing.T) {
	s, sent := New(limits), 0
	if err := s.Send(make([]byte, limits.MaxMessage+1)); !errors.Is(err, ErrTooLong) {
		t.Errorf("a long message gave %v", err)
	}
	for range limits.MaxPending {
		must(t, s.Send(make([]byte, limits.MaxMessage)))
	}
	if err := s.Send(nil); !errors.Is(err, ErrFull) {
		t.Errorf("a message too many gave %v", err)
	}
	for s.Due(0, roundTrip) {
		sent += len(s.Append(nil, 1000, 0, roundTrip))
	}
	if sent < window || sent > window*102/100 {
		t.Errorf("it sent %d bytes with no answer", sent)
	}
}

func TestFloodTakesBoundedMemory(t *testing.T) {
	for _, step := range []uint64{500, 501, 1 << 40} { // never taken, with gaps, and far ahead
		s := New(limits)
		for i := range uint64(500) {
			must(t, s.Receive(packet.AppendSized(packet.AppendNumbers(nil, 0, 0, i*step), make([]byte, 500))))
			checkBounds(t, s)
		}
	}
}

func TestMalformedPartIsRefusedWhole(t *testing.T) {
	for _, part := range [][]byte{
		{0}, {1, 0}, {0, 1, 1, 1}, {0, maxRuns + 1}, // cut short, or acknowledging what was not sent
		{0, 0, 0, 2, 1, 'a', 2}, {0, 0, 0, 2, 1, 'a', 2, 0}, // a good segment, then a bad one
		{0, 0, 0, 3, 0xff, 0x7f, 0}, // a message over the limit
	} {
		if s := New(limits); s.Receive(part) == nil || len(drain(s)) > 0 {
			t.Errorf("%x was taken", part)
		}
	}
}

func TestRestartSendsPendingMessagesWholeToANewEnd(t *testing.T) {
	a, old, fresh := New(limits), New(limits), New(limits)
	long := bytes.Repeat([]byte("long"), 30)
	must(t, a.Send([]byte("first")))
	must(t, a.Send(long))
	must(t, old.Receive(a.Append(nil, 50, 0, roundTrip)))
	must(t, a.Receive(old.Append(nil, 50, 0, roundTrip)))
	a.Restart()
	must(t, fresh.Receive(a.Append(nil, 500, 0, roundTrip)))
	if got := drain(fresh); len(got) != 1 || !bytes.Equal(got[0], long) {
		t.Errorf("the new end got %q", got)
	}
}

// Whatever parts arrive, a stream keeps its bounds and makes parts that are well formed.
func FuzzReceive(f *testing.F) {
	f.Add([]byte{6, 0, 0, 0, 2, 1, 'a', 4, 3, 1, 2, 2, 6, 0, 0, 9, 2, 0, 0})
	f.Fuzz(func(t *testing.T, parts []byte) {
		s := New(Limits{MaxMessage: 100, MaxPending: 4})
		for r, now := packet.NewReader(parts), time.Duration(0); r.Len() > 0; now += roundTrip {
			part := r.Sized(255)
			_ = s.Send(part)
			out := packet.NewReader(s.Append(nil, MinRoom, now, roundTrip))
			if out.Len() > MinRoom {
				t.Fatalf("a part has %d bytes", out.Len())
			}
			if out.Len() > 0 {
				readAck(&out, nil)
			}
			for out.Len() > 0 {
				readSegment(&out)
			}
			must(t, out.End())
			_ = s.Receive(part)
			checkBounds(t, s)
			for _, m := range drain(s) {
				if len(m) > 100 {
					t.Fatalf("a message has %d bytes", len(m))
				}
			}
		}
	})
}
