package signal

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
)

func sample() *Message {
	return &Message{
		Token: 1, Echo: 2,
		Description: Description{Setup: 1, User: "user", Password: strings.Repeat("p", 22), Fingerprint: [32]byte{0xab}},
		Candidates: []Candidate{
			{Host, 3, 5000, "1f4712db-ea17-4bcf-a596-105139dfd8bf.local"}, {Reflexive, 2, 1, "2001:db8::7"}, {Relayed, 1, 65535, "192.0.2.1"},
		},
	}
}

// What decodes must encode to the same bytes, and come through SDP unchanged and with no line added.
func FuzzDecode(f *testing.F) {
	f.Add(sample().Append(nil))
	f.Add((&Message{Token: 1}).Append(nil))
	f.Fuzz(func(t *testing.T, b []byte) {
		m, ok := Decode(b)
		if !ok {
			return
		}
		if !bytes.Equal(m.Append(nil), b) {
			t.Fatalf("%+v encodes differently", m)
		}
		if d := m.Description; d != (Description{}) {
			if back, err := ParseSDP(d.SDP()); back != d || strings.Count(d.SDP(), "\n") != 15 {
				t.Fatalf("%+v came back as %+v: %v", d, back, err)
			}
		}
		for i, c := range m.Candidates {
			if back, ok := ParseCandidate(c.SDP(i)); !ok || back != c {
				t.Fatalf("%+v came back as %+v", c, back)
			}
		}
	})
}

func TestDecodeRefusesWhatMustNotReachWebRTC(t *testing.T) {
	spoilers := map[string]func(*Message){
		"no token":        func(m *Message) { m.Token = 0 },
		"a line of SDP":   func(m *Message) { m.Description.User = "user\r\na=ice-lite" },
		"no password":     func(m *Message) { m.Description.Password = "" },
		"an unknown end":  func(m *Message) { m.Description.Setup = 4 },
		"an unknown kind": func(m *Message) { m.Candidates[0].Kind = 3 },
		"too many": func(m *Message) {
			for len(m.Candidates) <= MaxCandidates {
				m.Candidates = append(m.Candidates, m.Candidates[2])
			}
		},
	}
	for _, address := range []string{"127.0.0.1", "::ffff:127.0.0.1", "169.254.169.254", "fe80::1", "224.0.0.1", "0.0.0.0", "example.com", "a b.local", "2001:db8::1%x y"} {
		spoilers[address] = func(m *Message) { m.Candidates[0].Address = address }
	}
	for name, spoil := range spoilers {
		m := sample()
		spoil(m)
		if _, ok := Decode(m.Append(nil)); ok {
			t.Errorf("it accepts %s", name)
		}
	}
}

func TestTheFullestMessageHasEveryKindAndFitsAPacket(t *testing.T) {
	m := &Message{Token: 1, Description: Description{Setup: 1, User: strings.Repeat("u", 64), Password: strings.Repeat("p", 64)}}
	for i := range 300 {
		m.Add(Candidate{Kind(i / 100), 1, uint16(1 + i), strings.Repeat("a", 39) + ".local"})
	}
	key := seal.RandomKey()
	packet := NewCipher(&key, "room", "a", "b").Seal(m)
	got, ok := NewCipher(&key, "room", "b", "a").Open(packet)
	if !ok || len(packet) > transport.MaxPacket || !reflect.DeepEqual(&got, m) || m.Candidates[12].Kind != Reflexive || m.Candidates[15].Kind != Relayed {
		t.Errorf("%d bytes: %+v", len(packet), got)
	}
}

func TestAMessageOpensOnlyUnalteredAndForItsReceiver(t *testing.T) {
	key, otherKey := seal.RandomKey(), seal.RandomKey()
	packet := NewCipher(&key, "room", "a", "b").Seal(sample())
	for name, cipher := range map[string]Cipher{
		"for its sender": NewCipher(&key, "room", "a", "b"), "for a third member": NewCipher(&key, "room", "c", "a"),
		"as a third member's": NewCipher(&key, "room", "b", "c"), "in another room": NewCipher(&key, "other", "b", "a"),
		"under another key": NewCipher(&otherKey, "room", "b", "a"),
	} {
		if _, ok := cipher.Open(packet); ok {
			t.Errorf("it opens %s", name)
		}
	}
	receiver := NewCipher(&key, "room", "b", "a")
	for i := range packet {
		altered := bytes.Clone(packet)
		altered[i] ^= 1
		_, opensAltered := receiver.Open(altered)
		if _, opensCut := receiver.Open(packet[:i]); opensCut || opensAltered {
			t.Errorf("it opens when cut or altered at byte %d", i)
		}
	}
}

func TestParseCandidateKeepsOnlyUDP(t *testing.T) {
	for line, want := range map[string]bool{
		"candidate:842163049 1 udp 1677729535 203.0.113.1 50000 typ srflx raddr 10.0.0.2 rport 50000 generation 0": true,
		"candidate:0 1 UDP 2122252543 10.0.0.2 50000 typ host":                                                     true,
		"candidate:1 1 tcp 1518280447 10.0.0.2 9 typ host tcptype active":                                          false,
		"candidate:1 1 udp 1 10.0.0.2 9 typ prflx":                                                                 false,
		"": false,
	} {
		if c, ok := ParseCandidate(line); ok != want {
			t.Errorf("%q: %+v, %v", line, c, ok)
		}
	}
}
