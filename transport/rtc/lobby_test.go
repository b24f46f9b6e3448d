//go:build linux

package rtc

import (
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/lobby"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/turn"
	"github.com/biota/biota/transport/ws"
)

// Guests have sent each other nothing before the match, so they seek their path during it.
func TestLobbysMatchGetsDirectPathsAndLeavesNothingOpen(t *testing.T) {
	if !onLAN(t) {
		return
	}
	ice := must(turn.Listen(turn.Config{Addr: "10.0.0.1:3478", Host: "10.0.0.1"}))
	defer ice.Close()
	server := tt.Serve(t, newRelay(ice.Grant))
	openFiles := func() int { return len(must(os.ReadDir("/proc/self/fd"))) }
	goroutines, files := runtime.NumGoroutine(), openFiles()

	type member struct {
		conn    *Conn
		lobby   *lobby.Lobby[bool, bool]
		session *rollback.Session[bool]
	}
	game := sim.Game[bool]{Name: "empty", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}
	invite, enter := lobby.NewRelayInvite(server.URL, ""), lobby.Host[bool, bool, bool]
	var members []*member
	for _, name := range []transport.Addr{invite.Addrs[0], "ann", "bob"} {
		conn := must(Wrap(must(ws.Dial(ws.Config{URL: invite.Relay, Client: server.Client, Room: invite.Room, Key: invite.Key(), Name: name})), Config{}))
		defer conn.Close()
		config := lobby.Config[bool, bool]{Transport: conn, Invite: invite, Name: string(name), Players: 4, ConnectTimeout: tt.Limit}
		members, enter = append(members, &member{conn: conn, lobby: must(enter(game, config))}), lobby.Join
	}
	update := func(m *member) error {
		err := m.lobby.Update(time.Now())
		if match, ok := m.lobby.Match(); ok && err == nil {
			if m.session == nil {
				m.session = must(rollback.New(game, match.Match))
			}
			err = m.session.Update(time.Now(), func(int) bool { return true })
		}
		return err
	}
	untilAll := func(what string, done func(*member) bool) {
		tt.Eventually(t, what, func() bool {
			for _, m := range members {
				if err := update(m); err != nil {
					t.Fatal(err)
				}
			}
			return !slices.ContainsFunc(members, func(m *member) bool { return !done(m) })
		})
	}
	untilAll("all are in", func(m *member) bool { return len(m.lobby.Members()) == len(members) })
	if err := members[0].lobby.Start(1); err != nil {
		t.Fatal(err)
	}
	untilAll("all play over direct paths", func(m *member) bool {
		return m.session != nil && m.session.Confirmed() > 30 &&
			!slices.ContainsFunc(members, func(other *member) bool { return other != m && m.conn.Path(other.conn.Addr()) != Direct })
	})

	for _, m := range members {
		m.conn.Close()
	}
	tt.Eventually(t, "the goroutines and sockets are gone", func() bool { return runtime.NumGoroutine() <= goroutines && openFiles() <= files })
}
