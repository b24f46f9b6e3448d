//go:build !js

package inspect

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestListenServesLoopbackUntilClose(t *testing.T) {
	for _, addr := range []string{":0", "0", "127.0.0.1:0"} {
		in := New(newZoo(t).w)
		link, err := in.Listen(addr)
		if err != nil || !strings.HasPrefix(link, "http://127.0.0.1:") || in.access.remote {
			t.Fatalf("%q gave %q, %v", addr, link, err)
		}
		response, err := http.Get(link)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("the page gave %v, %v", response, err)
		}
		response.Body.Close()

		u, _ := url.Parse(link)
		other := New(newZoo(t).w)
		if _, err := other.Listen(u.Host); err == nil || !strings.Contains(err.Error(), u.Host) || !strings.Contains(err.Error(), "give another address") {
			t.Errorf("a taken port gave %v", err)
		}
		if err := in.Close(); err != nil {
			t.Fatal(err)
		}
		l, err := net.Listen("tcp", u.Host)
		if err != nil {
			t.Fatalf("Close left the port taken: %v", err)
		}
		l.Close()
		if _, err := in.Listen(addr); err == nil {
			t.Error("Listen worked after Close")
		}
	}
}

func TestBadAddressIsExplained(t *testing.T) {
	for _, addr := range []string{"", "localhost", ":99999", "http://localhost:7777/", "a:b:c"} {
		if _, err := New(newZoo(t).w).Listen(addr); err == nil || !strings.Contains(err.Error(), "such as localhost:7777") {
			t.Errorf("%q gave %v", addr, err)
		}
	}
}
