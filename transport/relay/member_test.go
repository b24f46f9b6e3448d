//go:build !js

package relay

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/biota/biota/transport/internal/frame"
	tt "github.com/biota/biota/transport/internal/transporttest"
)

func TestASlowMemberStallsNobody(t *testing.T) {
	r := startRelay(t, Config{PacketRate: 1 << 30, ByteRate: 1 << 30, Timeout: time.Hour})
	r.join("room", "slow")
	a, b := r.join("room", "a"), r.join("room", "b")
	// Go on well past the first drop, when the system's buffers are full too.
	for round := 0; r.Stats().Overflowed < 1000; round++ {
		if round == 1000 {
			t.Fatalf("the relay is holding 60 MB for one member: %+v", r.Stats())
		}
		for range 50 {
			a.send(packet("slow", strings.Repeat("x", 1200)))
		}
		a.send(packet("b", "still here"))
		b.expect(packet("a", "still here"))
	}
}

func TestPacketsOverTheRateAreDroppedAndTheSenderIsTold(t *testing.T) {
	for name, config := range map[string]Config{"packets": {PacketRate: 10}, "bytes": {ByteRate: 10000}} {
		t.Run(name, func(t *testing.T) {
			withFakeClock(t, config, func(t *testing.T, r *testRelay) {
				a := r.join("room", "a")
				r.join("room", "b")
				began := time.Now()
				for range 50 {
					a.send(packet("b", strings.Repeat("x", 1000)))
				}
				tt.Eventually(t, "all are read", func() bool { s := r.Stats(); return s.Forwarded+s.Throttled == 50 })
				s, most := r.Stats(), 10+10*time.Since(began).Seconds()
				if s.Forwarded < 10 || float64(s.Forwarded) > most {
					t.Errorf("%d forwarded, want 10 to %.1f", s.Forwarded, most)
				}
				for a.read().Dropped != s.Throttled { // fails when the relay times a out
				}
				a.send(packet("a", "later")).expect(packet("a", "later"))
			})
		})
	}
}

func TestAFloodEndsTheConnection(t *testing.T) {
	r := startRelay(t, Config{PacketRate: 1, Timeout: time.Hour})
	a := r.join("room", "a")
	for range 500 {
		a.send(frame.Frame{Kind: frame.Heartbeat})
	}
	a.refused(frame.Retry, "limit of 1 packets")
}

func TestAFloodOfWebSocketPingsEndsTheConnection(t *testing.T) {
	r := startRelay(t, Config{PacketRate: 1, ByteRate: 1, PacketSize: 1, Timeout: time.Hour})
	a := r.join("room", "a")
	ctx, cancel := context.WithTimeout(t.Context(), tt.Limit)
	defer cancel()
	go func() {
		for i := 0; i < 5000 && a.Conn.Ping(ctx) == nil; i++ {
		}
	}()
	for _, err := a.Read(ctx); err == nil; _, err = a.Read(ctx) {
	}
	if s := r.Stats(); s.Refused != 1 {
		t.Errorf("%+v, want 1 refused", s)
	}
}

func TestBadFramesAreRefusedWithTheReason(t *testing.T) {
	r := startRelay(t, Config{PacketSize: 100})
	r.open("").send(packet("0", "early")).refused(frame.Invalid, "must be a hello")
	r.join("room", "0").send(hello("other", "0", 0)).refused(frame.Invalid, "kind 1")
	r.join("room", "0").send(packet("0", strings.Repeat("x", 101))).refused(frame.Retry, "101 bytes is over the relay's limit of 100")
	r.join("room", "0").send(packet("0", strings.Repeat("x", 1<<20))).refused(frame.Invalid, "1 to 1266 bytes")
	for reason, kind := range map[string]websocket.MessageType{"version 9": websocket.MessageBinary, "text": websocket.MessageText} {
		c := r.open("")
		if err := c.Conn.Write(t.Context(), kind, []byte{1, 9}); err != nil {
			t.Fatal(err)
		}
		c.refused(frame.Invalid, reason)
	}
}

func TestOnlySilentConnectionsTimeOut(t *testing.T) {
	withFakeClock(t, Config{Timeout: time.Second}, func(t *testing.T, r *testRelay) {
		mute, silent, live := r.open(""), r.join("room", "silent"), r.join("room", "live")
		for range 6 {
			live.send(live.read())
		}
		live.send(packet("live", "echo")).expect(packet("live", "echo"))
		mute.refused(frame.Retry, "heard nothing from you for 1s")
		silent.refused(frame.Retry, "heard nothing from you for 1s")
	})
}
