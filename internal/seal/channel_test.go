package seal

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"testing"
)

func TestEachPacketOpensOnceInAnyOrderWithinTheWindow(t *testing.T) {
	key, rng := Key{1}, rand.New(rand.NewPCG(1, 1))
	from, to := NewChannel(&key, 1, 2, 0, 0), NewChannel(&key, 2, 1, 0, 0)
	var packets [][]byte
	opened, end := map[int]bool{}, 0
	for range 5000 {
		for range 1 + rng.IntN(2)*rng.IntN(2)*rng.IntN(2)*rng.IntN(20) {
			packets = append(packets, from.Seal(nil, []byte{byte(len(packets))}))
		}
		i := max(0, len(packets)-1-rng.IntN(2)*rng.IntN(replayWindow+100))
		body, number, err := to.Open(nil, packets[i])
		if opened[i] || i+replayWindow < end {
			if !errors.Is(err, ErrReplayed) {
				t.Fatalf("packet %d gave %v, want ErrReplayed", i, err)
			}
			continue
		}
		if err != nil || number != uint64(i) || !bytes.Equal(body, []byte{byte(i)}) {
			t.Fatalf("packet %d gave %v, %d, %v", i, body, number, err)
		}
		opened[i], end = true, max(end, i+1)
	}
}

func TestPacketOpensOnlyForThePairAndDirectionItWasSealedFor(t *testing.T) {
	key, other := Key{1}, Key{2}
	sender := NewChannel(&key, 1, 2, 10, 0)
	packet := sender.Seal(nil, []byte("secret"))
	for name, c := range map[string]struct {
		*Channel
		want error
	}{
		"its receiver":      {NewChannel(&key, 2, 1, 0, 10), nil},
		"its sender":        {sender, ErrKey},
		"another session":   {NewChannel(&key, 3, 1, 0, 0), ErrKey},
		"another key":       {NewChannel(&other, 2, 1, 0, 0), ErrKey},
		"a later relinking": {NewChannel(&key, 2, 1, 0, 11), ErrReplayed},
	} {
		if _, _, err := c.Open(nil, packet); !errors.Is(err, c.want) {
			t.Errorf("%s gave %v, want %v", name, err, c.want)
		}
	}
	if bytes.Contains(packet, []byte("secret")) {
		t.Errorf("%q is not encrypted", packet)
	}
}

// Builds that stretch a key differently could not even tell each other so.
func TestStretchNeverChanges(t *testing.T) {
	key := Stretch("correct horse")
	if got, want := hex.EncodeToString(key[:]), "6349405bb671d453d05e777da96f84f0cdf5818effbfca627d5e32973c19f5f8"; got != want {
		t.Errorf("the key is %s, want %s", got, want)
	}
}
