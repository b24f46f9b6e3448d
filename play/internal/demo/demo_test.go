package demo

import (
	"io"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/internal/testgame"
	"github.com/biota/biota/sim"
)

var fountain = play.Game[testgame.Input]{Rules: testgame.Rules, Bot: testgame.Bot}

func TestTheDemonstrationEndsAsAPlainRunDoes(t *testing.T) {
	var out strings.Builder
	if err := Run(fountain, play.Options{Seed: new(uint64(1)), Players: 1, Stdout: &out}); err != nil {
		t.Fatal(err)
	}
	var plain strings.Builder
	play.Main(fountain, nil, &plain, io.Discard)
	if want := plain.String(); want == "" || !strings.HasSuffix(out.String(), want) {
		t.Errorf("it printed\n%swant it to end on\n%s", &out, want)
	}
}

func TestTheDemonstrationCatchesStateOutsideTheWorld(t *testing.T) {
	faulty, steps := fountain, int64(0)
	faulty.Bot = func(*biota.World, int) testgame.Input { return testgame.Input{} }
	faulty.Rules.Step = func(w *biota.World, _ []sim.Input[testgame.Input]) {
		steps++
		biota.Singleton[testgame.Match](w).Write(w).Score = steps
	}
	err := Run(faulty, play.Options{Seed: new(uint64(0)), Players: 1, Stdout: io.Discard})
	if play.ExitCode("fountain", err, io.Discard) != 1 {
		t.Errorf("got %v, want a finding", err)
	}
}
