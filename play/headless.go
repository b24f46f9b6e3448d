package play

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/play/internal/census"
	"github.com/biota/biota/play/internal/exit"
)

// pollTime is how often a run in real time looks at the clock and the network.
const pollTime = 2 * time.Millisecond

// Main runs a command line as if it held -headless, and returns the exit code. It suits
// a test, or a program that is to be built without an engine.
func Main[I comparable](g Game[I], args []string, stdout, stderr io.Writer) int {
	o, err := Parse(g, append([]string{"-headless"}, args...), stdout, stderr)
	if err == nil {
		err = Headless(g, o)
	}
	return ExitCode(g.Rules.Name, err, stderr)
}

// Headless lets the game's bots play until the run is done or the process is interrupted,
// and prints how many objects came and went, and the world's tick and checksum. It runs as
// fast as it can, but in real time online or under the inspector.
func Headless[I comparable](g Game[I], o Options) error {
	o.Headless = true
	s, err := Open(g, o)
	if err != nil {
		return err
	}
	// Ctrl-C still finishes the recording, and says goodbye to the peers.
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	w := s.World()
	objects := census.New(w)
	bot := func(player int) I { return s.game.Bot(w, player) }
	realTime := s.tool != nil || s.Local() == nil && s.Playback() == nil
	// It is rounded up, so that each step of the made-up clock is worth a tick.
	tickTime := time.Second/time.Duration(s.game.TickRate) + 1
	// The first update starts the clock and any recording, even if no tick is to run.
	for now, done := time.Now(), false; err == nil && !done; now, done = now.Add(tickTime), s.Status().Done {
		if realTime {
			time.Sleep(pauseAfter(time.Since(now)))
			now = time.Now()
		}
		err = s.Update(now, bot, objects.Look)
		if err == nil && interrupt.Err() != nil {
			err = fmt.Errorf("interrupted at tick %d", w.Tick())
		}
	}
	// What was played before a finding is a result too.
	if err == nil || exit.IsFinding(err) {
		objects.Report(s.options.Stdout)
	}
	return s.Close(err)
}

// pauseAfter returns how long a run in real time rests after an update. A page takes in packets
// only meanwhile, one by one. With too short a rest it falls behind, predicts more, and falls further.
func pauseAfter(update time.Duration) time.Duration {
	if browser.InPage {
		return max(pollTime, min(2*update, time.Second/4))
	}
	return pollTime
}
