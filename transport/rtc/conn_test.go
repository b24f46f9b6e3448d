//go:build !js

package rtc

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/frame"
	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/relay"
)

func TestNoPacketIsLostAsThePathTurnsDirect(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a, b := r.join("a"), r.join("b")
		if got := play(2*time.Second, a, b); !slices.Equal(got, slices.Repeat([]string{"b:hi"}, 20)) {
			t.Errorf("a got %q", got)
		}
		expectPath(t, a, b, Direct)
		if made, _ := r.seen(); made != 2 {
			t.Errorf("both began at once, and made %d channels between them", made)
		}
		if s := a.Stats(); s.Opened != 1 || s.Sent == 0 || s.Sent == 20 || s.Received == 0 || s.Dropped+s.Rejected > 0 {
			t.Errorf("%+v", s)
		}
	})
}

func TestBothEndsKnowOfTURNAtEither(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a, b := r.join("a"), r.join("behind TURN")
		play(2*time.Second, a, b)
		expectPath(t, a, b, TURN)
	})
}

func TestAPathThatFailsOneWayIsLeftByBothAndTriedAgain(t *testing.T) {
	for _, outage := range []time.Duration{0, 5 * time.Second, 3 * time.Minute} {
		inRoom(t, nil, func(t *testing.T, r *room) {
			a, b := r.join("a"), r.join("b")
			play(2*time.Second, a, b)
			r.mute("b", true)
			play(1200*time.Millisecond, a, b)
			expectPath(t, a, b, Relay)
			if got := play(outage, a, b); len(got) != int(outage/channel.CheckInterval) {
				t.Errorf("%d packets came in %v", len(got), outage)
			}
			if made, _ := r.seen(); made > 20 {
				t.Errorf("%d channels were made in %v", made, outage)
			}
			r.mute("b", false)
			play(min(outage, channel.MaxPause)+2*time.Second, a, b)
			expectPath(t, a, b, Direct)
		})
	}
}

func TestADirectPathOutlivesTheRelaysConnection(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a, b := r.join("a"), r.join("b")
		play(2*time.Second, a, b)
		r.server.Freeze()
		if got := play(15*time.Second, a, b); len(got) != 150 || a.Stats().Opened != 1 {
			t.Errorf("%d packets came, %+v", len(got), a.Stats())
		}
	})
}

func TestANewClientUnderAnOldNameGetsThePackets(t *testing.T) {
	for _, name := range []transport.Addr{"a", "z"} { // the one that offers, and the one that answers
		for _, after := range []time.Duration{300 * time.Millisecond, 2 * time.Second} { // while it connects, and once it has
			inRoom(t, nil, func(t *testing.T, r *room) {
				m := r.join("m")
				play(after, m, r.join(name))
				restarted := r.join(name) // while the old one still runs
				play(sweepInterval+channel.SilenceTimeout+2*channel.CheckInterval, restarted, m)
				if got := play(2*time.Second, restarted, m); len(got) != 20 {
					t.Errorf("it got %d packets of 20", len(got))
				}
				play(6*time.Second, m, restarted)
				expectPath(t, m, restarted, Direct)
			})
		}
	}
}

func TestAMemberWithNoRTCPlaysThroughTheRelay(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		plain, a := r.dial("plain"), r.join("a")
		got := play(time.Minute, plain, a)
		all := len(got)
		junk := len(slices.DeleteFunc(got, func(s string) bool { return s == "a:hi" }))
		if made, _ := r.seen(); all-junk != 600 || junk > 8 || made > 0 {
			t.Errorf("%d packets and %d greetings came, and %d channels were made", all-junk, junk, made)
		}
	})
}

func TestAMemberThatIsNotSentToLearnsNothing(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a, stranger := r.join("a"), r.join("stranger")
		for range 50 {
			tt.Send(t, stranger, "a", "hi")
			tt.Expect(t, a, "stranger", "hi")
			time.Sleep(channel.CheckInterval)
		}
		if got := stranger.relay.Stats().Received; got != 1 || a.peer("stranger") != nil {
			t.Errorf("the stranger got %d packets, want only the relay's answer", got)
		}
	})
}

func TestAnotherKeyMakesNoPath(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a, b := r.join("a"), r.joinWith("b", Config{Key: "another"})
		got := play(3*time.Second, a, b)
		if made, _ := r.seen(); made > 0 || len(got) != 30 || a.Stats().Rejected == 0 {
			t.Errorf("%d channels, %d packets, %+v", made, len(got), a.Stats())
		}
	})
}

func TestPeersAreBoundedAndIdleOnesMakeRoom(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a, b, c := r.joinWith("a", Config{Key: key, MaxPeers: 1}), r.join("b"), r.join("c")
		if got := play(2*time.Second, a, b, c); len(got) != 40 {
			t.Errorf("%d packets came", len(got))
		}
		expectPath(t, a, b, Direct)
		expectPath(t, a, c, Relay)
		play(35*time.Second, a, c)
		expectPath(t, a, b, Relay)
		expectPath(t, a, c, Direct)
	})
}

func TestOneMemberServesAHundredAndAFloodHurtsOnlyItsSender(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		server := r.joinWith("server", Config{Key: key, MaxPeers: 100})
		var clients []member
		for i := range 100 {
			clients = append(clients, r.join(transport.Addr(fmt.Sprint(i))))
		}
		play(2*time.Second, server, clients...)
		for _, c := range clients {
			expectPath(t, server, c.(*Conn), Direct)
		}
		for range 1000 {
			tt.Send(t, clients[0], "server", strings.Repeat("x", 1000))
		}
		time.Sleep(channel.CheckInterval)
		got := play(channel.CheckInterval, server, clients[1:]...)
		if flood := len(got) - 99; flood < 200 || flood*1000 > maxUnread || server.Stats().Dropped != uint64(1000-flood) {
			t.Errorf("%d packets came, %+v", len(got), server.Stats())
		}
		if got := play(channel.CheckInterval, server, clients[0]); len(got) != 1 {
			t.Errorf("after its flood, %d of the client's packets came", len(got))
		}
	})
}

func TestChannelsGetTheRelaysServerWithFreshCredentials(t *testing.T) {
	ice := func(relay.Member) relay.ICEServer {
		return relay.ICEServer{Port: 3478, Username: time.Now().Format(time.RFC3339), Password: "secret"}
	}
	var r *relay.Relay
	inRoom(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.ServeHTTP(w, req) }), func(t *testing.T, room *room) {
		r = newRelay(ice)
		a, b := room.join("a"), room.join("b")
		for range 2 {
			play(time.Second, a, b)
			room.mute("a", true)
			play(5*time.Second, a, b)
			_, server := room.seen()
			age := time.Since(must(time.Parse(time.RFC3339, server.Username)))
			if !slices.Equal(server.URLs, []string{"stun:memory.invalid:3478", "turn:memory.invalid:3478?transport=udp"}) || server.Password != "secret" || age > time.Minute {
				t.Fatalf("%+v, %v old", server, age)
			}
			room.mute("a", false)
			play(3*time.Minute, a, b)
		}
	})
}

// oldRelay serves members a and b. It never answers a question, like a relay from before
// there were any, and forwards the packets that passes accepts.
func oldRelay(passes func(packet []byte) bool) http.Handler {
	members := map[string]*atomic.Pointer[websocket.Conn]{"a": {}, "b": {}}
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		conn := must(websocket.Accept(w, req, nil))
		defer func() { _ = conn.CloseNow() }()
		in, name := &frame.Reader{Conn: conn}, ""
		for f, err := in.Read(req.Context()); err == nil && f.Kind != frame.Bye; f, err = in.Read(req.Context()) {
			if f.Kind == frame.Hello {
				name = string(f.Name)
				members[name].Store(conn)
				_ = conn.Write(req.Context(), websocket.MessageBinary, []byte{byte(frame.Welcome)})
			} else if to := members[string(f.Name)]; to != nil && to.Load() != nil && passes(f.Data) {
				_ = to.Load().Write(req.Context(), websocket.MessageBinary, frame.AppendPacket(nil, name, f.Data))
			}
		}
	})
}

func TestAnOldRelayThatLosesPacketsStillLeadsToAPath(t *testing.T) {
	var n atomic.Int32
	lossy := oldRelay(func(packet []byte) bool { return string(packet) == "hi" || n.Add(1)%3 != 1 })
	inRoom(t, lossy, func(t *testing.T, r *room) {
		a, b := r.join("a"), r.join("b")
		play(time.Minute, a, b)
		expectPath(t, a, b, Direct)
	})
}

func TestBadInputIsRefusedByName(t *testing.T) {
	inRoom(t, nil, func(t *testing.T, r *room) {
		a := r.join("a")
		_, noConn := Wrap(nil, Config{})
		_, noKey := Wrap(r.dial("b"), Config{})
		_, negative := Wrap(r.dial("c"), Config{Key: key, MaxPeers: -1})
		for want, err := range map[string]error{
			"is nil": noConn, "set Key": noKey, "MaxPeers is -1": negative,
			"1201 bytes":           a.Send("b", make([]byte, 1201)),
			"cannot name a member": a.Send(frame.RelayName, nil),
			"mark signalling":      a.Send("b", []byte("\xffbiortc1")),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v, want %q", err, want)
			}
		}
		a.Close()
		if err := a.Send("b", nil); !errors.Is(err, transport.ErrClosed) || !errors.Is(a.Err(), transport.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	})
}
