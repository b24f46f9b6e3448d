package play_test

import (
	"io"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/sim"
)

func TestTheDemonstrationEndsAsAPlainRunDoes(t *testing.T) {
	var out strings.Builder
	if err := play.Demonstrate(breakout, play.Options{Seed: 1, Players: 1, Stdout: &out}); err != nil {
		t.Fatal(err)
	}
	if want := run(breakout).stdout; want == "" || !strings.HasSuffix(out.String(), want) {
		t.Errorf("it printed\n%swant it to end on\n%s", &out, want)
	}
}

func TestTheDemonstrationCatchesStateOutsideTheWorld(t *testing.T) {
	faulty, steps := breakout, int64(0)
	faulty.Bot = func(*biota.World, int) rules.Input { return rules.Input{} }
	faulty.Rules.Step = func(w *biota.World, _ []sim.Input[rules.Input]) {
		steps++
		biota.Singleton[rules.Match](w).Write(w).Score = steps
	}
	err := play.Demonstrate(faulty, play.Options{Players: 1, Stdout: io.Discard})
	if play.ExitCode("breakout", err, io.Discard) != 1 {
		t.Errorf("got %v, want a finding", err)
	}
}
