package wire

import (
	"encoding/hex"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
)

type message interface {
	Append([]byte) []byte
	Decode([]byte) error
}

// The bytes are pinned, since a change to them needs another Protocol.
func TestMessagesHaveTheBytesOfTheSpecification(t *testing.T) {
	for want, m := range map[string]message{
		"ac02" + "3f" + "050264" + "020500" + "01aa" + "0107810801bb" + "0900000000000000" + "03026869" + "cc": &State{
			300, Report{true, 5, 2, 100}, []byte{5, 0}, []byte{0xaa}, Chunk{1, 7, 1025, 1, []byte{0xbb}}, 9, Goodbye{Stopped, "hi"}, []byte{0xcc},
		},
		"07" + "02" + "030a02" + "0401" + "040201ee" + "0900000000000000" + "dd":                           &Reply{Acks{{8, 10}, {3, 4}}, 3, Inputs{4, 2, []byte{0xee}}, 9, true, []byte{0xdd}},
		"02" + "01" + strings.Repeat("00", 15) + "02" + strings.Repeat("00", 15) + "07000000" + "031e8827": &Answer{Welcome, Nonce{1}, Nonce{2}, Goodbye{}, 7, 3, 30, 5000},
		"01" + "01" + strings.Repeat("00", 15) + "07026869":                                                &Answer{Verdict: Refusal, Echo: Nonce{1}, Goodbye: Goodbye{OtherBuild, "hi"}},
	} {
		data := m.Append(nil)
		back := reflect.New(reflect.TypeOf(m).Elem()).Interface().(message)
		if err := back.Decode(data); hex.EncodeToString(data) != want || err != nil || !reflect.DeepEqual(back, m) {
			t.Errorf("%+v is %x, and comes back as %+v with the error %v", m, data, back, err)
		}
	}
}

func TestAHelloFitsAPacketAndIsLongerThanAnyAnswer(t *testing.T) {
	long := strings.Repeat("x", 1000)
	largest := Hello{Params: Params{Protocol: Protocol, Name: long[:shownName]}}
	for range packet.MaxCatalogs {
		largest.Params.Catalogs = append(largest.Params.Catalogs, packet.Catalog{Name: long})
	}
	key := seal.RandomKey()
	if size := PrefixSize + 2 + MaxTicket + len(seal.NewHelloCipher(&key).Seal(nil, largest.Append(nil))); size > transport.MaxPacket {
		t.Errorf("the largest hello has %d bytes", size)
	}
	if hello, answer := new(Hello).Append(nil), (&Answer{Verdict: Refusal, Goodbye: Goodbye{OtherBuild, long}}).Append(nil); len(hello) < len(answer) {
		t.Errorf("a hello has %d bytes, and a refusal %d", len(hello), len(answer))
	}
}

func TestAnotherProtocolIsReadFarEnoughToBeNamed(t *testing.T) {
	var h Hello
	err := h.Decode(append(make([]byte, 32), Protocol+1, 0xff, 0xff))
	if reason := (&Params{Protocol: Protocol}).Mismatch(&h.Params); err != nil || !strings.Contains(reason, "its protocol is 2 and ours is 1") {
		t.Errorf("the error is %v, and the reason %q", err, reason)
	}
}

func TestAcksHoldExactlyTheNumbersThatWereAdded(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var acks Acks
	added := map[uint64]bool{}
	for _, n := range rng.Perm(2 * MaxRuns) {
		acks.Add(uint64(n))
		added[uint64(n)] = true
		for i := range uint64(2*MaxRuns + 1) {
			if acks.Has(i) != added[i] {
				t.Fatalf("%v is wrong about %d", acks, i)
			}
		}
	}
	if len(acks) != 1 {
		t.Errorf("its runs were not joined: %v", acks)
	}
}
