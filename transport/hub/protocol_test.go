//go:build !js

package hub

import (
	"net/netip"
	"reflect"
	"testing"

	"github.com/biota/biota/transport/internal/signal"
)

func TestAnOfferCannotNameAnAddressOrMakeTheServerSpeakFirst(t *testing.T) {
	withAddress, passive := testOffer, testOffer
	withAddress.Candidates = []signal.Candidate{{Port: 53, Address: "10.0.0.1"}}
	passive.Description.Setup = 3
	for offer, want := range map[*signal.Message]bool{&testOffer: true, &withAddress: false, &passive: false, {Token: 1}: false} {
		if _, ok := decodeOffer(offer.Append(nil)); ok != want {
			t.Errorf("%+v: taken is %v", offer, ok)
		}
	}
}

func TestAnAnswerCannotNameAClientsOwnServices(t *testing.T) {
	for ip, want := range map[string]bool{
		"203.0.113.7": true, "2001:db8::7": true, "10.0.0.1": true,
		"127.0.0.1": false, "::ffff:127.0.0.1": false, "::1": false, "169.254.0.1": false, "224.0.0.1": false, "0.0.0.0": false,
	} {
		a := answer{port: 7777, ip: netip.MustParseAddr(ip), message: testOffer}
		if got, ok := decodeAnswer(a.encode()); ok != want || ok && !reflect.DeepEqual(got, a) {
			t.Errorf("%s: got %+v, %v", ip, got, ok)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add((&answer{port: 7777, ip: netip.MustParseAddr("2001:db8::7"), message: testOffer}).encode())
	f.Add([]byte{0, 0, 255})
	f.Fuzz(func(t *testing.T, b []byte) {
		if a, ok := decodeAnswer(b); ok && string(a.encode()) != string(b) {
			t.Errorf("%x came back as %x", b, a.encode())
		}
	})
}
