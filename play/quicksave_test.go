package play_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/census"
	"github.com/biota/biota/play/internal/testgame"
)

func TestQuickSaveThatDoesNotFitSaysWhyAndChangesNothing(t *testing.T) {
	g := fountain
	g.MaxPlayers = 4
	g.Rules.Setup = func(w *biota.World, players int) { biota.Singleton[testgame.Match](w).Write(w).Lives = int32(players) }
	g.Players = func(w *biota.World) int { return int(biota.Singleton[testgame.Match](w).Read(w).Lives) }
	open := func(players int, file string) *play.Session[testgame.Input] {
		s, err := play.Open(g, play.Options{Players: players, QuickSave: file})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	forThree := filepath.Join(t.TempDir(), "quick")
	if err := open(3, forThree).QuickSave(); err != nil {
		t.Fatal(err)
	}
	if err := open(3, forThree).QuickLoad(); err != nil {
		t.Error(err)
	}
	whole, damaged := read(t, forThree), read(t, forThree)
	damaged[len(damaged)-9] ^= 1
	for says, file := range map[string]string{"-players 3": forThree, "cut": write(t, whole[:len(whole)/2]), "damaged": write(t, damaged)} {
		s := open(2, file)
		before := census.LastLine(s.World())
		if err := s.QuickLoad(); err == nil || !strings.Contains(err.Error(), says) || census.LastLine(s.World()) != before {
			t.Errorf("got %v, want %q and the world as it was", err, says)
		}
	}
}
