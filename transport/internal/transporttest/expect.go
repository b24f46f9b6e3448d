// Package transporttest has what the tests of the transports share: assertions that
// wait for a packet or a condition, and an in-memory HTTP server.
package transporttest

import (
	"testing"
	"time"

	"github.com/biota/biota/transport"
)

// Limit is long enough for a loaded machine. A passing test never waits it out.
const Limit = 30 * time.Second

// Eventually fails the test unless done returns true within Limit.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Limit); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// Expect fails the test unless the next packet to arrive is text, from sender.
func Expect(t testing.TB, at transport.Transport, sender transport.Addr, text string) {
	t.Helper()
	Eventually(t, "a packet arrives from "+string(sender), func() bool {
		t.Helper()
		from, packet, ok := at.Receive()
		if ok && (from != sender || string(packet) != text) {
			t.Fatalf("received %.40q from %s, want %.40q from %s", packet, from, text, sender)
		}
		return ok
	})
}

// Send fails the test unless text is queued.
func Send(t testing.TB, from transport.Transport, to transport.Addr, text string) {
	t.Helper()
	if err := from.Send(to, []byte(text)); err != nil {
		t.Fatal(err)
	}
}
