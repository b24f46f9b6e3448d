package play

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// tickTime is rounded up, so that each step of a made-up clock is worth a tick.
const tickTime = time.Second/TickRate + 1

// pollTime is how often a run in real time looks at the clock and the network.
const pollTime = 2 * time.Millisecond

// Main runs a command line as if it held -headless, and returns the exit code.
func Main[I comparable](g Game[I], args []string, stdout, stderr io.Writer) int {
	o, err := Parse(g, append([]string{"-headless"}, args...), stdout, stderr)
	if err == nil {
		err = Headless(g, o)
	}
	return ExitCode(g.Rules.Name, err, stderr)
}

// Headless lets the game's bots play until the driver is done, and prints how many
// objects came and went and the world's [Fingerprint].
func Headless[I comparable](g Game[I], o Options) error {
	s, err := Open(g, o)
	if err != nil {
		return err
	}
	// Ctrl-C still finishes the recording, and says goodbye to the peers.
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	w := s.World()
	objects := newCensus(w)
	bot := func(player int) I { return g.Bot(w, player) }
	// The first update starts the clock and any recording, even if no tick is to run.
	for now, done := time.Now(), false; err == nil && !done; now, done = now.Add(tickTime), s.Driver.Done() {
		if s.RealTime {
			time.Sleep(pollTime)
			now = time.Now()
		}
		err = s.Update(now, bot, objects.look)
		if err == nil && interrupt.Err() != nil {
			err = fmt.Errorf("interrupted at tick %d", w.Tick())
		}
	}
	// What was played before a finding is a result too.
	if _, found := errors.AsType[finding](err); found || err == nil {
		objects.report(o.Stdout)
	}
	return s.Close(err)
}
