//go:build !js

package play

import "os"

// machineID returns text that stays the same for one user of one machine.
func machineID() string {
	// Either is empty if it cannot be found, and the other will do.
	host, _ := os.Hostname()
	home, _ := os.UserHomeDir()
	return host + home
}
