package inspect

import (
	"context"
	"net"
	"net/http"
	"strings"
	"testing"
)

// These requests go straight to the handler: no address in them is ever dialled.
func TestGuardAdmitsOnlyItsOwnPage(t *testing.T) {
	header := func(pairs ...string) func(*http.Request) {
		return func(r *http.Request) {
			for i := 0; i < len(pairs); i += 2 {
				r.Header.Set(pairs[i], pairs[i+1])
			}
		}
	}
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	path := func(change func(string) string) func(*http.Request) {
		return func(r *http.Request) { r.URL.Path = change(r.URL.Path) }
	}
	for name, c := range map[string]struct {
		change        func(*http.Request)
		local, remote bool // whether it is served without AllowRemote, and with it
	}{
		"as it is":           {header(), true, true},
		"under a prefix":     {path(func(p string) string { return "/debug/biota" + p }), true, true},
		"no token":           {path(func(string) string { return "/api/status" }), false, false},
		"short token":        {path(func(p string) string { return "/" + p[2:] }), false, false},
		"long token":         {path(func(p string) string { return "/A" + p[1:] }), false, false},
		"own origin":         {header("Origin", "http://localhost"), true, true},
		"other origin":       {header("Origin", "http://other.test"), false, false},
		"other port":         {header("Origin", "http://localhost:8080"), false, false},
		"opaque origin":      {header("Origin", "null"), false, false},
		"other site's image": {header("Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"), false, false},
		"other port's frame": {header("Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "iframe"), false, false},
		"other site's link":  {header("Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"), true, true},
		"IPv6 loopback":      {host("[::1]:7777"), true, true},
		"foreign host":       {host("other.test:7777"), false, false},
		"lookalike host":     {host("localhost.other.test"), false, false},
		"no host":            {host(""), false, false},
		"named host":         {host("Devbox.test:7777"), false, true},
		"own address":        {host("192.0.2.1:7777"), false, true},
		"foreign address":    {host("192.0.2.2:7777"), false, false},
		"other machine":      {func(r *http.Request) { r.RemoteAddr = "192.0.2.3:1" }, false, true},
	} {
		w := newZoo(t).w
		for in, want := range map[*Inspector]bool{New(w): c.local, New(w, AllowRemote("devbox.test")): c.remote} {
			browser := client{t, in, in.Poll}
			r := browser.request(http.MethodGet, "api/status")
			r = r.WithContext(context.WithValue(r.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 7777}))
			c.change(r)
			reply := browser.send(r)
			if wantCode := map[bool]int{true: 200, false: 403}[want]; reply.Code != wantCode || strings.Contains(reply.Body.String(), in.access.token) {
				t.Errorf("%s, remote %t: %d %s", name, in.access.remote, reply.Code, reply.Body)
			}
		}
	}
}

func TestTokenIsRandomUnlessGiven(t *testing.T) {
	w := newZoo(t).w
	if a, b := New(w).Path(), New(w).Path(); a == b || len(a) < 20 {
		t.Errorf("two inspectors have the paths %s and %s", a, b)
	}
	equal(t, "the path", New(w, Token("my-own-long-token")).Path(), "/my-own-long-token/")
}
