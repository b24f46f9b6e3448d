package relay

import (
	"strings"
	"testing"
	"time"
)

func TestALimitOutOfRangeIsRefusedByName(t *testing.T) {
	for want, config := range map[string]Config{
		"rooms is -1":         {Rooms: -1},
		"packet size is 1201": {PacketSize: 1201},
		"byte rate is 100":    {ByteRate: 100},
		"timeout is -1s":      {Timeout: -time.Second},
		`origin "["`:          {Origins: []string{"["}},
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}
