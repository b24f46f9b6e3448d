package lobby

// An invite's text is "biota1", its fields and a CRC in base 32, and a closing letter
// that is not in the alphabet. So it is one word, which a double click selects and no
// chat program or URL changes. Text without the closing letter was cut, and text with
// it whose CRC is wrong was mistyped.

import (
	"cmp"
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/transport"
)

const (
	invitePrefix = "biota1" // ends in the version of the format
	inviteEnd    = "u"

	maxInviteAddrs = 8
	maxAddr        = 255 // bytes, also of a relay's URL and a room
)

var (
	// inviteEncoding is Crockford's, which leaves out letters that look like digits.
	inviteEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)
	lookalikes     = strings.NewReplacer("o", "0", "i", "1", "l", "1")

	// escapedSpace is what a browser makes of white space in a link.
	escapedSpace = regexp.MustCompile(`%(09|0a|0d|20)`)
	anyPrefix    = regexp.MustCompile(`biota\d`)
)

// Invite is the way into a lobby, and a secret: whoever has it can enter.
type Invite struct {
	// Relay is the URL of the relay at which the members meet, and Room is their room
	// there. Both are empty if they reach each other directly.
	Relay, Room string

	// Addrs are 1 to 8 addresses of the host, all of which a guest tries. At a relay the
	// only one is the name under which the host must enter the room. A guest enters
	// under any name of its own, such as [rand.Text] gives.
	Addrs []transport.Addr

	key  [16]byte // seals the lobby's packets, and never changes
	pass uint32   // admits a new member, and changes when one is kicked
}

// NewInvite returns an invite with a new random key, to a host that its guests reach
// directly at one of addrs, as over UDP.
func NewInvite(addrs ...transport.Addr) Invite {
	invite := Invite{Addrs: addrs, pass: uint32(random())}
	rand.Read(invite.key[:])
	return invite
}

// NewRelayInvite returns an invite with a new random key, to a host at the relay with
// this URL. The room may be empty: the key keeps lobbies apart, whatever their rooms.
func NewRelayInvite(url, room string) Invite {
	if room == "" {
		room = "lobby"
	}
	invite := NewInvite("host")
	invite.Relay, invite.Room = url, room
	return invite
}

// Key returns the text to give a transport that takes a key, as ws.Config does.
func (i Invite) Key() string { return hex.EncodeToString(i.key[:]) }

// String returns the invite as one word of letters and digits, secret included.
func (i Invite) String() string {
	data := binary.LittleEndian.AppendUint32(i.key[:], i.pass)
	data = packet.AppendSized(packet.AppendSized(data, i.Relay), i.Room)
	for _, addr := range i.Addrs {
		data = appendAddr(data, addr)
	}
	return inviteText(invitePrefix, data)
}

// Link returns the address of a game's web page with the invite as its fragment, which
// a browser sends to no server. [ParseInvite] takes the whole link, or the fragment.
func (i Invite) Link(page string) string {
	page, _, _ = strings.Cut(page, "#")
	return page + "#" + i.String()
}

// ParseInvite finds the invite in text that a player has pasted or typed. It ignores
// case, spaces and line breaks, and whatever stands around the invite, such as quotes or
// the rest of a link. Its errors wrap [ErrMistyped], [ErrCut] or [ErrVersion], and never
// repeat the text.
func ParseInvite(text string) (Invite, error) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	text = escapedSpace.ReplaceAllString(text, "")
	prefixes, rests := anyPrefix.FindAllString(text, -1), anyPrefix.Split(text, -1)
	if prefixes == nil {
		if start := text[strings.LastIndex(text, "#")+1:]; start != "" && strings.HasPrefix(invitePrefix, start) {
			return Invite{}, errInviteCut
		}
		return Invite{}, fmt.Errorf("%w: it should start with %q: copy all of it again", ErrMistyped, invitePrefix)
	}
	// A page's address, or the words around an invite, may look like the start of one.
	var lastErr error
	for i, prefix := range slices.Backward(prefixes) {
		invite, err := readInvite(prefix, rests[i+1])
		if err == nil {
			return invite, nil
		}
		lastErr = cmp.Or(lastErr, err)
	}
	return Invite{}, lastErr
}

// readInvite reads the invite at the start of the text that follows a prefix.
func readInvite(prefix, text string) (Invite, error) {
	body, _, closed := strings.Cut(lookalikes.Replace(text), inviteEnd)
	if !closed {
		if _, onlyEndIsWrong := inviteData(prefix, body[:max(0, len(body)-1)]); onlyEndIsWrong {
			return Invite{}, errInviteMistyped
		}
		return Invite{}, errInviteCut
	}
	data, ok := inviteData(prefix, body)
	switch {
	case !ok:
		return Invite{}, errInviteMistyped
	case prefix != invitePrefix:
		return Invite{}, fmt.Errorf("%w: its invite has another format: run the same build as the host", ErrVersion)
	}
	return decodeInvite(data)
}

var (
	errInviteCut      = fmt.Errorf("%w: copy it again, up to the %q at its end", ErrCut, inviteEnd)
	errInviteMistyped = fmt.Errorf("%w: copy and paste it again", ErrMistyped)
)

func inviteText(prefix string, data []byte) string {
	sum := crc32.ChecksumIEEE(append([]byte(prefix), data...))
	return prefix + inviteEncoding.EncodeToString(binary.LittleEndian.AppendUint32(data, sum)) + inviteEnd
}

// inviteData returns the fields in an invite's body, and whether the CRC is right.
func inviteData(prefix, body string) ([]byte, bool) {
	data, err := inviteEncoding.DecodeString(body)
	if err != nil || len(data) < crc32.Size {
		return nil, false
	}
	data = data[:len(data)-crc32.Size]
	return data, inviteText(prefix, data) == prefix+body+inviteEnd
}

func decodeInvite(data []byte) (i Invite, err error) {
	r := packet.NewReader(data)
	copy(i.key[:], r.Bytes(len(i.key)))
	i.pass = uint32(r.Fixed(4))
	i.Relay, i.Room = string(r.Sized(maxAddr)), string(r.Sized(maxAddr))
	for r.Len() > 0 {
		i.Addrs = append(i.Addrs, readAddr(&r))
	}
	if r.End() != nil || i.check() != nil {
		return Invite{}, fmt.Errorf("%w: it leads nowhere: ask the host for a new one", ErrMistyped)
	}
	return i, nil
}

// appendAddr writes an IP address and port in binary, which is a third as long, and any
// other address as text.
func appendAddr(dst []byte, addr transport.Addr) []byte {
	if ip, err := netip.ParseAddrPort(string(addr)); err == nil && ip.String() == string(addr) {
		data, _ := ip.MarshalBinary() // it never fails
		return packet.AppendSized(append(dst, 1), data)
	}
	return packet.AppendSized(append(dst, 0), addr)
}

func readAddr(r *packet.Reader) transport.Addr {
	var isIP bool
	r.Flags(&isIP)
	data := r.Sized(2 * maxAddr)
	if !isIP {
		return transport.Addr(data)
	}
	var ip netip.AddrPort
	r.Require(ip.UnmarshalBinary(data) == nil && ip.IsValid())
	return transport.Addr(ip.String())
}

// check returns what is wrong with an invite, as the end of a sentence. All text in an
// invite that passes is safe to print.
func (i Invite) check() error {
	unfit := func(text string) bool { return len(text) > maxAddr || clean(text, maxAddr) != text }
	switch {
	case i.key == [len(i.key)]byte{}:
		return errors.New("has no key: make it with NewInvite, NewRelayInvite or ParseInvite")
	case len(i.Addrs) < 1 || len(i.Addrs) > maxInviteAddrs:
		return fmt.Errorf("has %d addresses: give 1 to %d", len(i.Addrs), maxInviteAddrs)
	case unfit(i.Relay) || unfit(i.Room) || (i.Relay == "") != (i.Room == ""):
		return fmt.Errorf("has the relay %q and the room %q: give both or neither, as plain text of up to %d bytes", i.Relay, i.Room, maxAddr)
	}
	for _, addr := range i.Addrs {
		if ip, _ := netip.ParseAddrPort(string(addr)); addr == "" || unfit(string(addr)) || ip.Addr().IsUnspecified() {
			return fmt.Errorf("has the address %q: give one at which other machines reach the host", addr)
		}
	}
	return nil
}

// random returns a number that nobody can guess.
func random() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}
