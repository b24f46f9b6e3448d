package inspect

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// accessControl decides who is served. The token is a segment of the path, so the page's
// relative links carry it and no cookie shows it to the machine's other ports.
type accessControl struct {
	token string

	mu     sync.Mutex
	remote bool
	hosts  []string
}

func (a *accessControl) allowRemote(hosts ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.remote = true
	for _, host := range hosts {
		a.hosts = append(a.hosts, hostName(host))
	}
}

// admit returns what follows the token in the path of a request that may be served.
func (a *accessControl) admit(r *http.Request) (rest string, err error) {
	if err := a.checkHost(r); err != nil {
		return "", err
	}
	if isForeign(r) {
		return "", errorWithStatus(http.StatusForbidden, "the request comes from another origin: open the inspector's own page")
	}
	for rest = r.URL.Path; rest != ""; {
		segment, _, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
		rest = strings.TrimPrefix(rest, "/")[len(segment):]
		if subtle.ConstantTimeCompare([]byte(segment), []byte(a.token)) == 1 {
			return rest, nil
		}
	}
	return "", errorWithStatus(http.StatusForbidden, "the token is missing or wrong: open the whole URL that the program printed")
}

// checkHost refuses names that are not ours, since a page can have its own name
// resolve to this machine.
func (a *accessControl) checkHost(r *http.Request) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.remote && !isLoopback(hostName(r.RemoteAddr)) {
		return errorWithStatus(http.StatusForbidden, "the inspector serves only its own machine: listen on another address, or give it inspect.AllowRemote")
	}
	host := hostName(r.Host)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if isLoopback(host) || slices.Contains(a.hosts, host) || a.remote && local != nil && host == hostName(local.String()) {
		return nil
	}
	return errorWithStatus(http.StatusForbidden, "the host %q is not the inspector's: use the URL that the program printed, or name the host in inspect.AllowRemote", host)
}

// isForeign reports whether another page made the request, other than by a link.
func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(u.Host, r.Host)
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return false
	}
	return r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Dest") != "document"
}

// hostName drops an address's port and brackets.
func hostName(addr string) string { return strings.ToLower((&url.URL{Host: addr}).Hostname()) }

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
