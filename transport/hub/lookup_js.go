package hub

import "context"

// lookUp leaves a name to the browser, since a page has no DNS.
func lookUp(_ context.Context, host string) []string { return []string{host} }
