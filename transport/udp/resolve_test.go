//go:build !js

package udp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/biota/biota/transport"
	tt "github.com/biota/biota/transport/internal/transporttest"
)

func TestRepliesComeFromTheResolvedAddress(t *testing.T) {
	for _, c := range []struct{ a, b, host string }{
		{"127.0.0.1:0", "127.0.0.1:0", "127.0.0.1"},
		{"localhost:0", "localhost:0", "localhost"},
		{":0", ":0", "localhost"},
		{":0", ":0", ""},
		{":0", "0.0.0.0:0", "0.0.0.0"},
		{":0", "127.0.0.1:0", "[::ffff:127.0.0.1]"},
		{"127.0.0.1:0", ":0", "[::]"},
		{"[::1]:0", "[::1]:0", "[0:0:0:0:0:0:0:1]"},
		{"[::1]:0", ":0", ""},
		{":0", "[::1]:0", "[::1%1]"},
	} {
		t.Run(c.a+" to "+c.host, func(t *testing.T) {
			a, b := listen(t, c.a), listen(t, c.b)
			to, err := a.Resolve(fmt.Sprintf("%s:%d", c.host, b.local.Port()))
			if err != nil {
				t.Fatal(err)
			}
			tt.Send(t, a, to, "ping")
			tt.Eventually(t, "the ping arrives", func() bool {
				from, _, ok := b.Receive()
				if ok {
					tt.Send(t, b, from, "pong")
				}
				return ok
			})
			tt.Expect(t, a, to, "pong")
		})
	}
}

func TestABadAddressIsRefusedWithTheRemedy(t *testing.T) {
	c := listen(t, "127.0.0.1:0")
	for addr, want := range map[string]string{
		"127.0.0.1":       "missing port",
		"::1:7000":        "[2001:db8::1]:7000",
		"127.0.0.1:0":     "1 to 65535",
		"127.0.0.1:70000": "1 to 65535",
		"[::1]:7000":      "one is IPv4 and the other IPv6",
	} {
		if _, err := c.Resolve(addr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Resolve(%q): %v, want %q", addr, err, want)
		}
	}
	for _, addr := range []transport.Addr{"", "localhost:7000", "0.0.0.0:7000", "[::ffff:127.0.0.1]:7000", "[0::1]:7000"} {
		if err := c.Send(addr, nil); err == nil || !strings.Contains(err.Error(), "Resolve") {
			t.Errorf("Send(%q): %v", addr, err)
		}
	}
	if _, err := Listen("7000"); err == nil || !strings.Contains(err.Error(), `":7000"`) {
		t.Errorf(`Listen("7000"): %v`, err)
	}
}
