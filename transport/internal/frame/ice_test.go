package frame

import (
	"bytes"
	"strings"
	"testing"
)

func TestTheAnswerAboutICEHasItsSpecifiedBytes(t *testing.T) {
	server, want := ICE{Port: 0x0d96, Username: "u", Password: "pw"}, "\x01\x96\x0d\x00\x01u\x02pw"
	if got := server.Append(nil); string(got) != want {
		t.Errorf("%q", got)
	}
	if got, ok := DecodeICE([]byte(want + "from a later version")); !ok || got != server {
		t.Errorf("%+v, %v", got, ok)
	}
	server.Password = strings.Repeat("x", 256)
	if got, ok := DecodeICE(server.Append(nil)); !ok || got != (ICE{}) {
		t.Errorf("with a password that is too long: %+v, %v", got, ok)
	}
}

func FuzzDecodeICE(f *testing.F) {
	f.Add(ICE{Host: "example.com", Port: 3478, Username: "user", Password: "secret"}.Append(nil))
	f.Fuzz(func(t *testing.T, b []byte) {
		if server, ok := DecodeICE(b); ok && !bytes.HasPrefix(b, server.Append(nil)) {
			t.Errorf("%+v encodes differently", server)
		}
	})
}
