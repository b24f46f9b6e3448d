package lobby

// These tests send what no Lobby would, as somebody who has the invite could.

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

var (
	emptyGame   = sim.Game[bool]{Name: "empty", Schema: biota.NewSchema()}
	fixedInvite = Invite{Addrs: []transport.Addr{"192.0.2.1:7000"}, key: [16]byte{1, 2, 3}, pass: 4}
)

// pair is a host and a guest who is in.
type pair struct {
	*testing.T
	net     *simnet.Network
	lobbies [2]*Lobby[bool, bool]
	heard   int // lines, by the host
}

func newPair(t *testing.T) *pair {
	p := &pair{T: t, net: simnet.New(1)}
	var errs [2]error
	p.lobbies[0], errs[0] = Host(emptyGame, Config[bool, bool]{Transport: p.net.Join(fixedInvite.Addrs[0]), Invite: fixedInvite, Players: 3})
	p.lobbies[1], errs[1] = Join(emptyGame, Config[bool, bool]{Transport: p.net.Join("guest"), Invite: fixedInvite})
	if p.run(8); errors.Join(errs[:]...) != nil || p.lobbies[1].State() != Gathering {
		t.Fatal(errs, p.lobbies[1].State())
	}
	return p
}

// run runs frames of 100 ms, and checks that all that a game would show is text.
func (p *pair) run(frames int) {
	for range frames {
		p.net.Advance(100 * time.Millisecond)
		for i, l := range p.lobbies {
			if err := l.Update(time.Unix(1, 0).Add(p.net.Now())); err != nil {
				isText(p.T, err.Error(), 4000)
			}
			for _, m := range l.Members() {
				isText(p.T, m.Name, MaxName)
			}
			for _, e := range l.Events() {
				isText(p.T, e.Name, MaxName)
				isText(p.T, e.Text, MaxChat)
				if i == 0 && e.Kind == Said {
					p.heard++
				}
			}
		}
	}
}

func isText(t *testing.T, s string, limit int) {
	unsafe := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	if !utf8.ValidString(s) || utf8.RuneCountInString(s) > limit || strings.ContainsFunc(s, unsafe) {
		t.Fatalf("%q would be shown", s)
	}
}

// greeter says what it is given in a handshake, and accepts anybody.
type greeter []byte

func (g greeter) Introduce(dst []byte) []byte { return append(dst, g...) }

func (greeter) Judge(link.Greeting) (peerState, link.Verdict, error) {
	return peerState{}, link.Accept, nil
}

func (p *pair) stranger(addr transport.Addr, protocol uint64, introduction []byte) *link.Mesh[peerState] {
	var secret seal.Key
	copy(secret[:], fixedInvite.key[:])
	return link.NewMesh(newSharedTransport(p.net.Join(addr)).lobby, secret.Derive(0, 0, "lobby"), protocol, greeter(introduction))
}

// approach has a new guest dial a stranger, who dials the host, and returns that guest's error.
func (p *pair) approach(protocol uint64, introduction []byte) (err error) {
	mesh, invite := p.stranger("stranger", protocol, introduction), fixedInvite
	invite.Addrs = []transport.Addr{"stranger"}
	p.lobbies[1], _ = Join(emptyGame, Config[bool, bool]{Transport: p.net.Join("second"), Invite: invite})
	mesh.Dial(fixedInvite.Addrs[0])
	for range 4 {
		p.run(1)
		mesh.Receive(0, func(*peer, uint64, []byte) error { return nil })
	}
	return p.lobbies[1].err
}

func TestAnotherProtocolIsAnotherVersion(t *testing.T) {
	if err := newPair(t).approach(protocol+1, []byte("anything")); !errors.Is(err, ErrVersion) {
		t.Errorf("the handshake gave %v", err)
	}
	if _, err := ParseInvite(inviteText("biota2", []byte("anything"))); !errors.Is(err, ErrVersion) {
		t.Errorf("the invite gave %v", err)
	}
}

// Builds that wrote invites differently could not tell each other so.
func TestInviteFormatNeverChanges(t *testing.T) {
	if got, want := fixedInvite.String(), "biota104106000000000000000000000200000000021p000102p0v6w4txz0u"; got != want {
		t.Errorf("the invite is %s, want %s", got, want)
	}
}

func TestHostLimitsAGuestThatDoesNotLimitItself(t *testing.T) {
	p := newPair(t)
	guest := p.lobbies[1]
	guest.profile.name = "\x1b[31m\u202e" + strings.Repeat("x", 80)
	for range 100 {
		guest.unsent = strings.Fields(strings.Repeat("spam\a\u2067 ", maxLines))
		p.run(1)
	}
	if waiting := len(p.lobbies[0].host.roster.members[1].lines); p.heard != chatBurst+9 || waiting > maxBacklog {
		t.Errorf("in 10 s %d lines were let through, and %d wait", p.heard, waiting)
	}
	if name := guest.Self().Name; name != "[31m"+strings.Repeat("x", 20) {
		t.Errorf("its name is %q", name)
	}
}

func TestSharesGetOnlyTheirOwnPacketsWhicheverReceivesFirst(t *testing.T) {
	net := simnet.New(1)
	a, b := newSharedTransport(net.Join("a")), newSharedTransport(net.Join("b"))
	from, old, match := a.openMatch(), b.openMatch(), b.openMatch()
	full := strings.Repeat("m", transport.MaxPacket)
	for _, order := range [][]transport.Transport{{old, match, b.lobby}, {b.lobby, match, old}, {match, old, b.lobby}} {
		if err := errors.Join(from.Send("b", []byte(full)), a.lobby.Send("b", []byte("l")), from.Send("b", []byte("2"))); err != nil {
			t.Fatal(err)
		}
		net.Advance(time.Millisecond)
		for _, share := range order {
			got := ""
			for _, packet, ok := share.Receive(); ok; _, packet, ok = share.Receive() {
				got += string(packet)
			}
			if want := map[transport.Transport]string{match: full + "2", b.lobby: "l"}[share]; got != want {
				t.Errorf("a share got %q, want %q", got, want)
			}
		}
	}
}

// FuzzInviteFields reaches behind the CRC.
func FuzzInviteFields(f *testing.F) {
	for _, invite := range []Invite{fixedInvite, NewRelayInvite("ws://relay.test", ""), NewInvite("[fe80::1%\x1b]:1")} {
		text := invite.String()
		data, _ := inviteData(invitePrefix, text[len(invitePrefix):len(text)-1])
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		invite, err := ParseInvite(inviteText(invitePrefix, data))
		if err != nil {
			return
		}
		for _, addr := range append(invite.Addrs, transport.Addr(invite.Relay), transport.Addr(invite.Room)) {
			isText(t, string(addr), maxAddr)
		}
		if again, err := ParseInvite(invite.String()); err != nil || !reflect.DeepEqual(again, invite) {
			t.Errorf("%v came back as %v, %v", invite, again, err)
		}
	})
}

// FuzzLobby has the host or the guest send data at one layer of the protocol: as a
// message, as a sealed body, as a bare packet, or as the introduction in a handshake.
func FuzzLobby(f *testing.F) {
	q := request{4, profile{"a\x1bb", "\x01", false, 1}, 0, []string{"\u202ehi"}}
	u := update{self: 2, said: []Event{{Member: 1, Name: "\a", Text: "\r"}}, room: room{
		players: 2, round: 1, settings: "\x01",
		members: []entry{{id: 1, name: "\x9b", choice: "\x00"}, {id: 2, seat: 1, addr: "\n", choice: "\x01"}},
		match:   start{id: 1, settings: "\x00", seats: [maxPlayers]starter{{true, "\x00", "\x01"}}},
	}}
	for layer := range byte(8) {
		for _, data := range [][]byte{
			q.append(nil), u.append(nil), {kindGoodbye, 1}, {kindStatus, 0, 1, 0, 1, 0, 1, 0, 0, 9, 1, 0},
			appendIntroduction(nil, true, &build{name: "\x1b"}), {lobbyMark, seal.KindData, 0},
		} {
			f.Add(layer, data)
		}
	}
	f.Fuzz(func(t *testing.T, layer byte, data []byte) {
		p := newPair(t)
		host, net := p.lobbies[0], &p.lobbies[layer%2].net
		switch l := net.mesh.Links[0]; layer / 2 % 4 {
		case 0:
			if err := l.Peer.stream.Send(data); err != nil && len(data) <= maxMessage {
				t.Fatal(err)
			}
		case 1:
			net.mesh.Send(l, data[:min(len(data), link.MaxBody-1)])
		case 2:
			_ = net.shared.inner.Send(l.Addr, data) // it may be too long
		case 3:
			_ = p.approach(protocol, data[:min(len(data), link.MaxIntroduction)])
		}
		p.run(4 + len(data)/1000)
		if host.State() != Gathering || len(host.Members()) > 2 {
			t.Errorf("the host is %v, with %v", host.State(), host.Members())
		}
		if guest := p.lobbies[1]; guest.room.match.running() {
			guest.room.match.key = [16]byte{} // rollback.NewKey is slow for a new one
			match, _ := guest.Match()
			for _, seat := range match.Seats {
				isText(t, seat.Name, MaxName)
			}
			if len(match.Vacant) >= match.Players || len(match.Local) > 0 && match.Local[0] >= match.Players {
				t.Errorf("the match is %+v", match)
			}
		}
	})
}
