package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/biota/biota/examples/burrow/online"
	"github.com/biota/biota/replica"
)

const (
	tokenLife = time.Minute

	// One IPv4 address or IPv6 /64 gets so many tokens at once, and then one a second.
	tokenBurst = 20
	// So many addresses get any in one minute.
	maxAddresses = 10_000
)

// tokenDesk gives a token to whoever names a mole. A game with accounts would check here who asks.
type tokenDesk struct {
	secret replica.Secret
	port   string // for UDP
	now    func() time.Time
	issued func()

	mu       sync.Mutex
	limiters map[netip.Prefix]*rate.Limiter
	since    time.Time // when that was last emptied
}

func (d *tokenDesk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(10 * time.Second)) // a real connection has one
	if !d.allow(r.RemoteAddr) {
		http.Error(w, "too many requests: wait a second", http.StatusTooManyRequests)
		return
	}
	// A body that is cut here is too long for a name all the same.
	name, err := io.ReadAll(io.LimitReader(r.Body, online.MaxName*utf8.UTFMax+1))
	if err == nil {
		err = online.CheckName(string(name))
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	d.issued()
	w.Header().Set("Content-Type", "application/json")
	token := replica.NewToken(d.secret, roomName, string(name), d.now().Add(tokenLife))
	_ = json.NewEncoder(w).Encode(online.Pass{Token: token, Port: d.port}) // whoever has hung up needs none
}

func (d *tokenDesk) allow(remote string) bool {
	from, _ := netip.ParseAddrPort(remote)
	addr := from.Addr().Unmap()
	network, _ := addr.Prefix(min(addr.BitLen(), 64))

	d.mu.Lock()
	defer d.mu.Unlock()
	now := d.now()
	if now.Sub(d.since) >= time.Minute {
		d.limiters, d.since = map[netip.Prefix]*rate.Limiter{}, now
	}
	if d.limiters[network] == nil {
		if len(d.limiters) >= maxAddresses {
			return false
		}
		d.limiters[network] = rate.NewLimiter(1, tokenBurst)
	}
	return d.limiters[network].AllowN(now, 1)
}
