package compat

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// texts is what testdata/text/texts.json holds: each value that a game may store as text.
type texts struct {
	Secret  replica.Secret
	Token   replica.Token // of that secret, for "ann" in the room "meadow", until tokenExpiry
	Handles struct {      // Ada's, in startingWorld
		Ref    biota.Ref[Unit]
		Own    biota.Own[Item]
		Any    biota.Any[Named]
		AnyOwn biota.AnyOwn[Named]
		Nil    biota.Ref[Unit]
	}
	Numbers map[fixed.Num]fixed.Num // a key is written as text, and a value as JSON
}

var tokenExpiry = time.Unix(2e9, 0)

func readTexts(t *testing.T) (stored texts, file []byte) {
	file = readFile(t, "testdata/text/texts.json")
	must(t, json.Unmarshal(file, &stored))
	return stored, file
}

func TestTextsAreWrittenByteForByte(t *testing.T) {
	stored, file := readTexts(t)
	written, err := json.MarshalIndent(stored, "", "\t")
	if must(t, err); !bytes.Equal(written, bytes.TrimSpace(file)) {
		t.Errorf("the same values now give:\n%s", written)
	}
}

func TestHandlesAndNumbersKeepTheMeaningOfTheirText(t *testing.T) {
	stored, _ := readTexts(t)
	w := startingWorld(t)
	want, got := biota.Singleton[Match](w).Read(w).Leader.Read(w).Handles, stored.Handles
	if got.Ref != want.Ref || got.Own != want.Own || got.Any != want.Any || got.AnyOwn != want.AnyOwn || !got.Nil.IsNil() {
		t.Errorf("the handles are %v, want %v", got, want)
	}
	for _, n := range []fixed.Num{0, 1, -fixed.Half, fixed.Pi, fixed.Min, fixed.Max} {
		if got, ok := stored.Numbers[n]; !ok || got != n {
			t.Errorf("the number of %d steps is missing, or reads as %d", int64(n), int64(got))
		}
	}
}

func TestAStoredTokenAdmitsItsUserUntilItExpires(t *testing.T) {
	if user := userAdmittedAt(t, tokenExpiry.Add(-time.Minute)); user != "ann" {
		t.Errorf("it admits %q, want ann", user)
	}
	if user := userAdmittedAt(t, tokenExpiry.Add(time.Minute)); user != "" {
		t.Errorf("it admits %q after it has expired", user)
	}
}

// userAdmittedAt gives the stored token a second to get into a server that has the stored secret.
func userAdmittedAt(t *testing.T, now time.Time) (admitted string) {
	stored, _ := readTexts(t)
	game := replica.Game[bool]{Join: func(_ *biota.World, _ int, user string) { admitted = user }}
	game.Name, game.Schema, game.Step = "texts", biota.NewSchema(), func(*biota.World, []sim.Input[bool]) {}
	network := simnet.New(1)
	server, err := replica.NewServer(game, replica.ServerConfig{Seats: 1, Transport: network.Join("server"), Secret: stored.Secret, Room: "meadow"})
	must(t, err)
	client, err := replica.NewClient(game, replica.ClientConfig{Transport: network.Join("client"), Server: "server", Token: stored.Token})
	must(t, err)
	const frame = time.Second / 60
	for range 60 {
		network.Advance(frame)
		now = now.Add(frame)
		must(t, server.Update(now))
		if err := client.Update(now, func() bool { return false }); !errors.Is(err, replica.ErrRefused) {
			must(t, err)
		}
	}
	return admitted
}
