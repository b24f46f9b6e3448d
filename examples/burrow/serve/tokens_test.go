package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota/examples/burrow/online"
	"github.com/biota/biota/replica"
)

func newDesk(now *time.Time) *tokenDesk {
	return &tokenDesk{secret: replica.NewSecret(), port: "7", now: func() time.Time { return *now }, issued: func() {}}
}

// ask calls the handler, with no network.
func ask(d *tokenDesk, from string, body *strings.Reader) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(http.MethodPost, online.TokenPath, body), httptest.NewRecorder()
	request.RemoteAddr = from
	d.ServeHTTP(answer, request)
	return answer
}

func TestOnlyAShortLineOfTextGetsAToken(t *testing.T) {
	desk := newDesk(new(time.Now()))
	for name, fine := range map[string]bool{
		"ann": true, "Zoë O'Hara": true, "<b>&": true, strings.Repeat("🦔", 16): true,
		"": false, " ann": false, "a\nb": false, "\x1b[2J": false, "a\u202eb": false, "\xff": false, botName(0): false,
		strings.Repeat("🦔", 17): false, strings.Repeat("a", 1<<20): false,
	} {
		body := strings.NewReader(name)
		answer := ask(desk, "192.0.2.1:1", body)
		var pass online.Pass
		if got := answer.Code == http.StatusOK && json.Unmarshal(answer.Body.Bytes(), &pass) == nil && pass.Port == "7"; got != fine {
			t.Errorf("%.20q got %d %q", name, answer.Code, answer.Body)
		}
		if read := len(name) - body.Len(); read > 100 {
			t.Errorf("the desk read %d bytes", read)
		}
	}
}

func TestTokensAreRationedByAddress(t *testing.T) {
	now := time.Now()
	desk := newDesk(&now)
	served := func(times int, from string) (n int) {
		for i := range times {
			if ask(desk, fmt.Sprintf(from, i+1), strings.NewReader("ann")).Code == http.StatusOK {
				n++
			}
		}
		return n
	}
	if a, b := served(50, "192.0.2.1:%d"), served(50, "[2001:db8::%d]:1"); a != tokenBurst || b != tokenBurst {
		t.Errorf("one address got %d tokens, and one /64 got %d", a, b)
	}
	if now = now.Add(3 * time.Second); served(50, "192.0.2.1:%d") != 3 {
		t.Error("it did not then get one a second")
	}
	for i := range maxAddresses + 5 {
		desk.allow(fmt.Sprintf("[2001:db8:%x::]:1", i))
	}
	if len(desk.limiters) != maxAddresses {
		t.Errorf("the desk remembers %d addresses", len(desk.limiters))
	}
	if now = now.Add(time.Minute); served(1, "192.0.2.2:%d") != 1 {
		t.Error("a minute later a new address is still turned away")
	}
}

func TestTheServerCompilesNoEngine(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").CombinedOutput()
	if err != nil || strings.Contains(string(out), "ebiten") {
		t.Errorf("%v\n%s", err, out)
	}
}
