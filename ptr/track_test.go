package ptr_test

import (
	"strings"
	"testing"

	"github.com/biota/biota/ptr"
)

func loadLevel() ptr.Shared[*texture]                   { return ptr.New(new(texture), nil) }
func openMenu(s ptr.Shared[*texture]) ptr.Shared[sized] { return ptr.MustCast[sized](s) }
func drawHUD(w ptr.Weak[*texture]) ptr.Shared[*texture] { return must(w.Pin()) }
func unloadLevel(borrowed ptr.Shared[*texture])         { borrowed.Release() }

func TestOwnersAreListedWithTheirStacks(t *testing.T) {
	ptr.CheckLeaks(t)
	s := loadLevel()
	w := s.Weak()
	menu, middle, hud := openMenu(s), s.Clone(), drawHUD(w)
	middle.Release()
	for _, owners := range [][]ptr.Owner{s.Owners(), w.Owners(), menu.Owners(), ptr.Live()} {
		if len(owners) != 3 {
			t.Fatalf("owners = %v, want 3", owners)
		}
		contains(t, owners[0].String(), "*ptr_test.texture", "ptr.New[", "loadLevel", "track_test.go:10")
		contains(t, owners[1].Stack, "ptr.MustCast[", "openMenu")
		contains(t, owners[2].Stack, ".Pin", "drawHUD")
		equal(t, "value", owners[2].Value, owners[0].Value)
		equal(t, "shows the package's insides", strings.Contains(owners[2].Stack, "newHandle"), false)
	}
	hud.Release()
	s.Release()
	equal(t, "owners left", len(w.Owners()), 1)
	menu.Release()
	equal(t, "owners of a dead value", len(w.Owners()), 0)
}

func TestSecondReleaseOfOneOwnerShowsTheFirst(t *testing.T) {
	ptr.CheckLeaks(t)
	s := loadLevel()
	other := s.Clone()
	defer other.Release()
	unloadLevel(s)
	for range 1000 { // later owners must not take over the released one's record
		c := other.Clone()
		c.Release()
	}
	equal(t, "Valid", s.Valid(), false)
	for call, f := range map[string]func(){
		"Get":     func() { s.Get() },
		"Clone":   func() { s.Clone() },
		"Weak":    func() { s.Weak() },
		"Cast":    func() { ptr.Cast[sized](s) },
		"Release": func() { again := s; again.Release() },
	} {
		panics(t, f, call, "*ptr_test.texture", "first released at", "unloadLevel", "made at", "loadLevel")
	}
	equal(t, "count", other.Count(), 1)
}

func stopVoice(v *voice) { v.Release() }

func TestManualOwnersAreTracked(t *testing.T) {
	ptr.CheckLeaks(t)
	s := ptr.New(new(voice), nil)
	defer s.Release()
	s.Get().Retain()
	contains(t, s.Owners()[1].Stack, "Retain", "TestManualOwnersAreTracked")
	stopVoice(s.Get())
	panics(t, s.Get().Release, "last released at", "stopVoice")
}

func TestTrackingIsFixedWhenAValueIsMade(t *testing.T) {
	before := loadLevel()
	equal(t, "on by default", ptr.SetTracking(true), false)
	during, cloned := loadLevel(), before.Clone()
	equal(t, "was on", ptr.SetTracking(false), true)
	after := during.Clone()
	equal(t, "owners of an untracked value", len(cloned.Owners()), 0)
	equal(t, "owners of a tracked value", len(after.Owners()), 2)
	during.Release()
	after.Release()
}
