package wire

import (
	"fmt"
	"strings"
	"testing"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
)

// received returns ours as a peer reads it, after checking that its hello fits a packet.
func received(t *testing.T, ours Params) Params {
	t.Helper()
	h := Hello{Params: ours}
	body := h.Append(nil)
	if len(body) > link.MaxIntroduction {
		t.Fatalf("a hello with %d catalogs has %d bytes", len(ours.Catalogs), len(body))
	}
	if err := h.Decode(body); err != nil {
		t.Fatal(err)
	}
	return h.Params
}

func TestAnyNumberOfCatalogsFitsAHelloAndIsCompared(t *testing.T) {
	params := func(hashes []plan.CatalogHash) Params {
		return Params{Protocol: Protocol, Name: strings.Repeat("g", MaxName), Catalogs: packet.Catalogs(hashes)}
	}
	for _, n := range []int{1, 2, packet.MaxCatalogs, packet.MaxCatalogs + 1, 300} {
		hashes := make([]plan.CatalogHash, n)
		for i := range hashes {
			hashes[i].Name = fmt.Sprintf("%0700d", i)
		}
		ours := params(hashes)
		if reason := ours.Mismatch(received(t, ours)); reason != "" {
			t.Errorf("%d equal catalogs differ: %s", n, reason)
		}
		for _, i := range []int{0, n - 1} {
			hashes[i].Contents++
			if reason := ours.Mismatch(received(t, params(hashes))); !strings.Contains(reason, hashes[i].Name) {
				t.Errorf("catalog %d of %d differs, and the reason is %q", i, n, reason)
			}
			hashes[i].Contents--
		}
	}
}

func TestBothSidesNameACatalogThatOneLacks(t *testing.T) {
	without := Params{Protocol: Protocol}
	with := Params{Protocol: Protocol, Catalogs: packet.Catalogs([]plan.CatalogHash{{Name: "Items"}})}
	for _, reason := range []string{with.Mismatch(received(t, without)), without.Mismatch(received(t, with))} {
		if !strings.Contains(reason, `catalog "Items"`) {
			t.Errorf("the reason is %q", reason)
		}
	}
}
