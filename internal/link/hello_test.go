package link

import (
	"reflect"
	"testing"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
)

var sample = hello{
	step: stepResponse, peer: 5, serial: 300, cookie: cookie{1}, echo: cookie{15: 2},
	protocol: 2, firstPacket: 9, full: true, introduction: []byte("me"),
}

func TestHelloDecodesWholeOrNotAtAll(t *testing.T) {
	var got hello
	data := sample.append(nil)
	if err := got.decode(data, 2); err != nil || !reflect.DeepEqual(got, sample) {
		t.Errorf("decoded %+v: %v", got, err)
	}
	for n := range len(data) - len(sample.introduction) {
		if got.decode(data[:n], 2) == nil {
			t.Errorf("it decoded from %d of its %d bytes", n, len(data))
		}
	}
}

func TestHelloOfAnotherProtocolStillSaysSo(t *testing.T) {
	var got hello
	data := sample.append(nil)
	data[len(data)-3] = 0xff // flags that this version does not know
	if err := got.decode(data, 1); err != nil || got.cookie != sample.cookie || got.protocol != 2 || got.introduction != nil {
		t.Errorf("decoded %+v: %v", got, err)
	}
}

func TestLargestHelloFitsAPacket(t *testing.T) {
	h, key := sample, seal.RandomKey()
	h.serial, h.protocol, h.firstPacket = packet.MaxNumber, packet.MaxNumber, packet.MaxNumber
	h.introduction = make([]byte, MaxIntroduction)
	if size := len(seal.NewHelloCipher(&key).Seal(nil, h.append(nil))); size > transport.MaxPacket {
		t.Errorf("it has %d bytes", size)
	}
}

// Whatever decodes must encode to something that decodes alike.
func FuzzHello(f *testing.F) {
	f.Add(sample.append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second hello
		if first.decode(data, 2) != nil {
			return
		}
		if err := second.decode(first.append(nil), 2); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v came back as %+v: %v", first, second, err)
		}
	})
}
