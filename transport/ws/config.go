package ws

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"

	"github.com/biota/biota/internal/stretch"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/frame"
)

// Config says which room to join, and as whom. Room and Name are text of 1 to
// 64 bytes.
type Config struct {
	URL  string         // the relay's, such as "wss://relay.example.com"
	Room string         // the same for everyone in the match
	Name transport.Addr // this member's address in the room

	// Key is the match's key. With it, the relay is asked for a room that is
	// derived from Room and Key, so only those who have both can enter.
	// Without it, whoever guesses Room can fill the room or take a member's
	// name. The key itself is never sent.
	Key string

	// Client opens the connection, as for a private certificate authority.
	// Nil means http.DefaultClient. A browser ignores it.
	Client *http.Client
}

func (c *Config) check() error {
	u, err := url.Parse(c.URL)
	if err != nil || u.Hostname() == "" || u.Fragment != "" ||
		u.Scheme != "ws" && u.Scheme != "wss" && u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf(`ws: %q is not a relay's URL: give one such as "ws://127.0.0.1:7780" or "wss://relay.example.com"`, c.URL)
	}
	if !frame.ValidName(c.Room) {
		return badName("room", c.Room)
	}
	if !frame.ValidName(string(c.Name)) {
		return badName("member", string(c.Name))
	}
	return nil
}

func badName(what, name string) error {
	return fmt.Errorf("ws: %q cannot name a %s: give 1 to %d bytes of text, with no control character", name, what, frame.MaxName)
}

// room returns the name that the relay sees. The relay can test guesses at
// the key against it, so each guess is made to cost 19 MiB and two passes of
// Argon2id. The salt keeps one room's guesses from being reused for another,
// and makes the result differ from any key that encrypts packets.
func (c *Config) room() string {
	if c.Key == "" {
		return c.Room
	}
	return hex.EncodeToString(stretch.Key(c.Key, "biota relay room:"+c.Room, 16))
}
