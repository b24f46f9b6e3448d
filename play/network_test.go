package play

import (
	"strings"
	"testing"
)

func TestBadFlagsSayWhatToDo(t *testing.T) {
	const udp, relay = "-listen 127.0.0.1:0 -peers 127.0.0.1:9 -key k ", "-relay ws://127.0.0.1:9 -room r -key k "
	for args, want := range map[string]string{
		"-key k":                                 "-key is for online play",
		"-spectate":                              "-spectate is for online play",
		"-listen 127.0.0.1:0 -peers 127.0.0.1:9": "needs a key",
		"-peers 127.0.0.1:9 -key k":              "add -listen",
		"-listen 127.0.0.1:0 -key k -rejoin":     "give a player's address",
		"-relay ws://127.0.0.1:9 -key k":         "add -room",
		udp + "-players 3":                       "3 players need 2",
		udp + "-players 2 -player 2":             "-player is 2: give from 0 to 1",
		udp + "-player -1":                       "-player is -1",
		udp + "-replay a":                        "a replay plays offline",
		"-replay a -loss 0.1":                    "leave out -loss or -replay",
		udp + "-peers 127.0.0.1:9,127.0.0.1:9":   "listed twice",
		udp + "-room r":                          "only a relay has rooms",
		udp + "-peers a:1,b:1,c:1,d:1":           "makes 5 players",
		udp + "-peers 127.0.0.1":                 "-peers: ",
		udp + "-listen 127.0.0.1":                "-listen: ",
		udp + "-loss 15":                         "-loss is 15",
		udp + "-loss NaN":                        "-loss is NaN",
		udp + "-latency -1s":                     "-latency is -1s",
		udp + "-spectate -player 1":              "a spectator has no seat",
		udp + "-record " + t.TempDir():           "-record: ",
		relay + "-listen 127.0.0.1:0":            "one or the other",
		relay + "-relay ftp://127.0.0.1":         "-relay: ",
	} {
		if r := <-run(tally(nil), args); r.code != 2 || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %v\nwant exit 2 and %q", args, r, want)
		}
	}
}
