package wire

import (
	"reflect"
	"testing"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/rollback/internal/member"
)

type message interface {
	Append(dst []byte) []byte
	Decode(src []byte) error
}

func blanks() []message { return []message{&Hello{}, &Status{}, &Chunk{}} }

// samples has one of each message, in the order of blanks, with every part in use.
func samples() []message {
	view := member.View{Branch: member.Branch{Match: 7, Fork: 8}, Epoch: 3, FirstTick: 900}
	view.Admit(11, 0b101, 20)
	view.Admit(1<<63, 0b10000000, 1000)
	return []message{
		&Hello{
			Players: 0b110, Vacant: 0b100, StartChecksum: 4, Waiting: true,
			Params: Params{Protocol: Protocol, Name: "game", Version: -2, Schema: 6, Input: 7, Players: 3, TickRate: 60, ChecksumEvery: 30},
		},
		&Status{
			Times: link.Timestamps{Sent: 1, Echo: 65535, EchoDelay: 12}, Branch: view.Branch, Epoch: 3, Reachable: 0b1011, Departed: 0b100, Member: true, Leaving: true, WantsRows: true,
			Final: 1000, Complete: 1004, Ack: 1009, Position: Position{1007, 200}, View: view,
			Vote:    member.Vote{Promised: 17, Complete: 1004, EarliestJoin: 1100, Accepted: 8, Value: view.Next(0b101, 1002)},
			Request: SaveRequest{Active: true, Tick: 990, Exact: true, Next: 3, Received: packet.Bitmap{6, 255: 1}},
			Batch:   Batch{Rows: true, First: 999, Count: 4, Packed: []byte{0, 1, 9}},
			Early:   packet.Bitmap{2, 0, 9}, SaveError: "too large", Link: 3, PeerLink: 300, Unacked: true, Messages: []byte{4, 0},
			OldestRow: 12, Checksums: Checksums{961, 990, []uint64{1, 1 << 63}}, Contact: Contact{7, "[::1]:7000"},
		},
		&Chunk{Tick: 8, Size: ChunkSize + 3, Index: 1, Data: []byte{1, 2, 3}},
	}
}

func TestMessagesDecodeWholeOrNotAtAll(t *testing.T) {
	for i, want := range samples() {
		got, data := blanks()[i], want.Append(nil)
		if err := got.Decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("decoded %+v, want %+v: %v", got, want, err)
		}
		for n := range data {
			if got.Decode(data[:n]) == nil {
				t.Errorf("a %T decoded from %d of its %d bytes", got, n, len(data))
			}
		}
		if got.Decode(append(data, 0)) == nil {
			t.Errorf("a %T decoded with a byte to spare", got)
		}
	}
}

func TestMismatchNamesAnotherProtocol(t *testing.T) {
	ours := samples()[0].(*Hello).Params
	if reason, want := ours.Mismatch(Params{Protocol: 3}), "its netplay protocol is 3 and ours is 2: run the same build on both"; reason != want {
		t.Errorf("the reason is %q", reason)
	}
}

// Whatever decodes must encode to something that decodes alike.
func FuzzDecode(f *testing.F) {
	for _, m := range append(samples(), &Message{Sender: 9, Number: 300, Player: 7, Data: []byte("hi")}) {
		f.Add(m.Append(nil), uint8(2))
	}
	f.Fuzz(func(t *testing.T, data []byte, width uint8) {
		for i, first := range append(blanks(), &Message{}) {
			if first.Decode(data) != nil {
				continue
			}
			second := append(blanks(), &Message{})[i]
			if err := second.Decode(first.Append(nil)); err != nil || !reflect.DeepEqual(first, second) {
				t.Fatalf("%+v came back as %+v: %v", first, second, err)
			}
			if s, ok := first.(*Status); ok {
				if records, _ := s.Batch.Unpack(nil, int(width)); len(records) != s.Batch.Count*int(width) {
					t.Fatalf("%+v unpacked to %d bytes at width %d", s.Batch, len(records), width)
				}
			}
		}
	})
}
