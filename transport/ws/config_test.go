//go:build !js

package ws

import (
	"strings"
	"testing"

	"github.com/biota/biota/transport/relay"
)

func TestAStrangerWhoKnowsTheRoomButNotTheKeyStaysOutside(t *testing.T) {
	t.Parallel()
	r, url := serve(t, relay.Config{})
	a := join(t, Config{URL: url, Room: "room", Name: "0", Key: "secret"})
	b := join(t, Config{URL: url, Room: "room", Name: "1", Key: "secret"})
	join(t, Config{URL: url, Room: "room", Name: "0", Key: "guess"})
	join(t, Config{URL: url, Room: "room", Name: "0"})
	exchange(t, a, b)
	if s := r.Stats(); s.Rooms != 3 || s.Refused != 0 {
		t.Errorf("%+v, want 3 rooms and nobody thrown out", s)
	}
}

// Builds that derived different rooms would never meet.
func TestTheDerivedRoomIsTheDocumentedOne(t *testing.T) {
	if got, want := (&Config{Room: "room", Key: "secret"}).room(), "cf422856ddeb36e90f6e88e7680cf7c9"; got != want {
		t.Errorf("the room is %s, want %s", got, want)
	}
}

func TestABadConfigIsRefusedByName(t *testing.T) {
	const url = "ws://127.0.0.1:0"
	for want, config := range map[string]Config{
		`"" is not a relay's URL`:            {Room: "room", Name: "0"},
		`"127.0.0.1:0" is not a relay's URL`: in("127.0.0.1:0", "0"),
		`"localhost:0" is not a relay's URL`: in("localhost:0", "0"),
		`"" cannot name a room`:              {URL: url, Name: "0"},
		`"\n" cannot name a member`:          in(url, "\n"),
		"1 to 64 bytes":                      {URL: url, Room: strings.Repeat("r", 65), Name: "0"},
	} {
		if _, err := Dial(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}
