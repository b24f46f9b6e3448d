//go:build !js

package hub

import (
	"context"
	"net"
)

// lookUp returns a host's IP addresses, since pion takes no names. There are none on an error.
func lookUp(ctx context.Context, host string) []string {
	ips, _ := net.DefaultResolver.LookupHost(ctx, host)
	return ips
}
