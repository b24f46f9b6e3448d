package lobby_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/biota/biota/lobby"
)

var invites = []lobby.Invite{
	lobby.NewInvite("192.0.2.1:7000"),
	lobby.NewInvite("[2001:db8::1]:7000", "[fe80::1%eth0]:7000", "example.test:7000", "[2001:DB8::1]:7000"),
	lobby.NewRelayInvite("wss://relay.example.test/biota1/", "fredag på kontoret"),
}

func TestInviteSurvivesBeingPasted(t *testing.T) {
	for _, invite := range invites {
		text := invite.String()
		if !regexp.MustCompile(`^[a-z0-9]+$`).MatchString(text) {
			t.Errorf("%q is not one word", text)
		}
		for _, pasted := range []string{
			text, "  " + text + "\r\n", `"` + text + `"`, "“" + text + "”.", "`" + text + "`", "<" + text + ">",
			"invite=" + text, "join us: " + text + " at 8, biota rules", strings.ToUpper(text),
			text[:3] + "\n" + text[3:30] + " \r\n\t" + text[30:40] + "\u200b\u00ad\u00a0" + text[40:],
			text[:6] + strings.NewReplacer("0", "O", "1", "l").Replace(text[6:]),
			invite.Link("https://example.test/biota1/?players=2#old"), "#" + text,
			"#" + text[:20] + "%20" + text[20:30] + "%0D%0A" + text[30:], text + " for biota 1v1",
		} {
			if got, err := lobby.ParseInvite(pasted); err != nil || !reflect.DeepEqual(got, invite) {
				t.Errorf("%q gave %v, %v", pasted, got, err)
			}
		}
		equal(t, invite.Link("https://example.test/#old"), "https://example.test/#"+text)
	}
	if invites[0].Key() == invites[1].Key() {
		t.Error("two invites have one key")
	}
}

func TestEveryCutIsToldFromEveryTypo(t *testing.T) {
	for _, invite := range invites {
		text := invite.String()
		refused := func(text string, want error) {
			t.Helper()
			_, err := lobby.ParseInvite(text)
			if err == nil {
				t.Fatalf("%q was accepted", text)
			}
			isOnly(t, err, want, "again")
		}
		for i := range len(text) {
			if i > 0 {
				refused(text[:i], lobby.ErrCut)
				refused("https://example.test/#"+text[:i], lobby.ErrCut)
			}
			for _, typo := range "27dmuz;" {
				if byte(typo) != text[i] {
					refused(text[:i]+string(typo)+text[i+1:], lobby.ErrMistyped)
				}
			}
			if i < len(text)-1 {
				refused(text[:i]+text[i+1:], lobby.ErrMistyped)
			}
			if i > 0 && text[i] != text[i-1] {
				refused(text[:i-1]+text[i:i+1]+text[i-1:i]+text[i+1:], lobby.ErrMistyped)
			}
		}
		refused("biota2", lobby.ErrCut)
		refused("", lobby.ErrMistyped)
	}
}

func FuzzParseInvite(f *testing.F) {
	for _, invite := range invites {
		f.Add(invite.String())
		f.Add(invite.Link("https://example.test/")[:60])
	}
	f.Fuzz(func(t *testing.T, text string) {
		invite, err := lobby.ParseInvite(text)
		if err != nil {
			if strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Errorf("the error is %q", err)
			}
		} else if again, err := lobby.ParseInvite(invite.String()); err != nil || !reflect.DeepEqual(again, invite) {
			t.Errorf("%v came back as %v, %v", invite, again, err)
		}
	})
}
