package signal

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/biota/biota/transport"
)

// MaxMessage is the size of the largest message on a data channel: a byte and a packet.
const MaxMessage = 1 + transport.MaxPacket

// ParseSDP takes a description from the SDP that this machine's WebRTC wrote.
func ParseSDP(sdp string) (Description, error) {
	attribute := func(prefix string) string {
		_, rest, _ := strings.Cut(sdp, "\na="+prefix)
		value, _, _ := strings.Cut(rest, "\n")
		return strings.TrimSpace(value)
	}
	d := Description{
		Setup: Setup(max(0, slices.Index(setups, attribute("setup:")))),
		User:  attribute("ice-ufrag:"), Password: attribute("ice-pwd:"),
	}
	fingerprint, err := hex.DecodeString(strings.ReplaceAll(attribute("fingerprint:sha-256 "), ":", ""))
	if err != nil || len(fingerprint) != len(d.Fingerprint) || !d.valid() {
		return Description{}, errors.New("the SDP lacks a SHA-256 fingerprint, a DTLS role or ICE credentials")
	}
	copy(d.Fingerprint[:], fingerprint)
	return d, nil
}

// SDP returns the text that stands for d: a session with one data channel.
func (d *Description) SDP() string {
	return strings.Join([]string{
		"v=0",
		"o=- 1 1 IN IP4 0.0.0.0",
		"s=-",
		"t=0 0",
		"a=group:BUNDLE 0",
		"m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
		"c=IN IP4 0.0.0.0",
		"a=mid:0",
		"a=ice-options:trickle",
		"a=ice-ufrag:" + d.User,
		"a=ice-pwd:" + d.Password,
		"a=fingerprint:sha-256 " + strings.ReplaceAll(fmt.Sprintf("% X", d.Fingerprint), " ", ":"),
		"a=setup:" + setups[d.Setup],
		"a=sctp-port:5000",
		fmt.Sprint("a=max-message-size:", MaxMessage),
		"",
	}, "\r\n")
}

// LiteSDP is SDP for an end that sends no probes and only answers them, which is called ICE lite.
func (d *Description) LiteSDP() string {
	return strings.Replace(d.SDP(), "\r\nm=", "\r\na=ice-lite\r\nm=", 1)
}

// ParseCandidate reads a candidate as SDP writes it, and reports whether a message can hold it.
func ParseCandidate(line string) (c Candidate, ok bool) {
	var foundation, protocol, kind string
	_, err := fmt.Sscanf(line, "%s 1 %s %d %s %d typ %s", &foundation, &protocol, &c.Priority, &c.Address, &c.Port, &kind)
	c.Kind = Kind(slices.Index(kinds, kind))
	return c, err == nil && strings.EqualFold(protocol, "udp") && c.valid()
}

// SDP returns the text that stands for c, the nth candidate of its message.
func (c *Candidate) SDP(n int) string {
	line := fmt.Sprintf("candidate:%d 1 udp %d %s %d typ %s", n+1, c.Priority, c.Address, c.Port, kinds[c.Kind])
	if c.Kind != Host {
		line += " raddr 0.0.0.0 rport 0"
	}
	return line
}
