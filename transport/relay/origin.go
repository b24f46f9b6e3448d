package relay

import (
	"net/netip"
	"strings"
)

// originPatterns turns Config.Origins into patterns for package websocket, which matches
// the host and the port as a browser sends them: without a port that is the scheme's own.
func originPatterns(origins []string) (patterns []string) {
	for _, origin := range origins {
		scheme, host := "", strings.TrimSuffix(origin, "/")
		if before, after, ok := strings.Cut(host, "://"); ok {
			scheme, host = before+"://", after
		}
		port := ""
		if i := strings.LastIndexByte(host, ':'); i >= 0 && !isIPv6(host) && !strings.HasSuffix(host, `\]`) {
			host, port = host[:i], host[i:]
		}
		if isIPv6(host) { // whose brackets would be a class of characters
			host = `\[` + strings.Trim(host, "[]") + `\]`
		}
		patterns = append(patterns, scheme+host+port)
		switch own := map[string]string{":80": "http://", ":443": "https://"}[port]; {
		case port == "":
			patterns = append(patterns, scheme+host+":*")
		case port == ":*":
			patterns = append(patterns, scheme+host)
		case own != "" && (scheme == "" || strings.EqualFold(scheme, own)):
			patterns = append(patterns, own+host)
		}
	}
	return patterns
}

func isIPv6(host string) bool {
	addr, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil && addr.Is6()
}
