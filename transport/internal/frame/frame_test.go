package frame

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
)

const client = "0123456789abcdef"

var samples = map[string]Frame{
	"\x01\x01\x01" + client + "\x04room\x010": {Kind: Hello, Resume: true, Client: [16]byte([]byte(client)), Room: []byte("room"), Name: []byte("0")},
	"\x02":                                 {Kind: Welcome},
	"\x03\x011data":                        {Kind: Packet, Name: []byte("1"), Data: []byte("data")},
	"\x03\x011":                            {Kind: Packet, Name: []byte("1"), Data: []byte{}},
	"\x04\x01\x02\x00\x00\x00\x00\x00\x00": {Kind: Heartbeat, Dropped: 0x201},
	"\x05\x02full":                         {Kind: Refusal, Code: Full, Data: []byte("full")},
	"\x06":                                 {Kind: Bye},
}

var malformed = map[string]string{
	"empty":            "",
	"unknown kind":     "\x07",
	"other version":    "\x01\x02\x00" + client + "\x01r\x010",
	"unknown flag":     "\x01\x01\x02" + client + "\x01r\x010",
	"cut hello":        "\x01\x01\x00" + client + "\x01r\x05ab",
	"long hello":       "\x01\x01\x00" + client + "\x01r\x010x",
	"no room":          "\x01\x01\x00" + client + "\x00\x010",
	"escape in a name": "\x01\x01\x00" + client + "\x01r\x01\x1b",
	"long name":        "\x03\x41" + strings.Repeat("n", 65),
	"long packet":      "\x03\x011" + strings.Repeat("x", 1201),
	"cut beat":         "\x04\x00",
	"escape in text":   "\x05\x01\x1b[2J",
	"long bye":         "\x06\x00",
}

func TestFramesHaveTheDocumentedBytes(t *testing.T) {
	for wire, want := range samples {
		if got := want.Append(nil); string(got) != wire {
			t.Errorf("%+v encodes as %q, want %q", want, got, wire)
		}
		if got, err := Decode([]byte(wire)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q decodes as %+v, %v", wire, got, err)
		}
	}
}

func TestMalformedFramesAreRefused(t *testing.T) {
	for name, wire := range malformed {
		if f, err := Decode([]byte(wire)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: %+v, %v", name, f, err)
		}
	}
}

// FuzzDecode holds that whatever decodes has one encoding, and that every
// error is fit to be sent back as a refusal.
func FuzzDecode(f *testing.F) {
	for wire := range samples {
		f.Add([]byte(wire))
	}
	for _, wire := range malformed {
		f.Add([]byte(wire))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		got, err := Decode(wire)
		if err != nil {
			reply := Frame{Kind: Refusal, Code: Invalid, Data: []byte(err.Error())}
			if _, err := Decode(reply.Append(nil)); err != nil {
				t.Fatalf("the refusal of %q: %v", wire, err)
			}
		} else if again := got.Append(nil); !bytes.Equal(again, wire) {
			t.Fatalf("%q encodes back as %q", wire, again)
		}
	})
}
