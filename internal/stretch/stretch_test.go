package stretch

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/crypto/argon2"
)

func TestKeyMadeInStepsIsThatOfPackageArgon2(t *testing.T) {
	for _, in := range []input{{"plum tuba", "biota rollback key", 32}, {strings.Repeat("é\x00", 100), "biota relay room:a", 16}} {
		pauses := 0
		got := in.deriveInSteps(func() { pauses++ })
		if want := argon2.IDKey([]byte(in.text), []byte(in.salt), 2, 19<<10, 1, uint32(in.size)); !bytes.Equal(got, want) || pauses < 500 {
			t.Errorf("got %x after %d pauses, want %x", got, pauses, want)
		}
	}
}

func TestKeyIsDerivedOnceAndFewAreKept(t *testing.T) {
	first := Key("once", "salt", 32)
	want := bytes.Clone(first)
	clear(first)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	again := Key("once", "salt", 32)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 || !bytes.Equal(again, want) {
		t.Errorf("the second call took %d bytes and gave %x, want %x", used, again, want)
	}
	if bytes.Equal(Key("once", "pepper", 32), want) {
		t.Error("another salt gave the same key")
	}
	for i := range 2 * remembered {
		entryFor(input{text: fmt.Sprint(i)})
	}
	if len(recent.entries) != remembered {
		t.Errorf("%d keys are kept", len(recent.entries))
	}
}
