package biotatest

import (
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/report"
)

// Mismatch is the first tick that a sync test could not play again alike.
type Mismatch struct {
	Tick uint64 // the world's, as Step saw it
	Seed uint64

	// Differences are what the tick left different: A the first time, B the second.
	Differences []biota.Difference
	// Panic is set instead if the tick panicked. That is how [biota.Checked]
	// reports a write through Read, with the object, the field and both values.
	Panic any

	check  *check
	source string // of the inputs
	detail string // the inputs and the stack of a panic
}

// check is one way of reaching a state, and the usual causes of its going wrong.
type check struct{ what, causes string }

var (
	firstSetup = &check{what: "setting up tick %d"}
	choosing   = &check{what: "choosing the inputs of tick %d"}
	jumping    = &check{what: "loading the replay's keyframe at tick %d"}
	firstRun   = &check{what: "playing tick %d"}

	setup = &check{"setting up tick %d a second time",
		"Setup uses a global variable, map order, the clock, or random numbers that are not w.Rand's"}
	rolledBack = &check{"rolling back and playing tick %d again",
		"Step uses a global variable, map order, the clock, random numbers that are not w.Rand's, a service, or what a field tagged - points at"}
	justLoaded = &check{"saving and loading before tick %d",
		"an OnLoad changes a field that is not tagged -"}
	reloaded = &check{"saving, loading and playing tick %d again",
		"Step reads a field tagged - that no OnLoad rebuilds, Events, or a slice's capacity; or uses map order or the clock"}
	later = &check{"playing tick %d again in another world, a moment later",
		"Step uses the clock, map order, or a global variable that outlives a game"}
)

// Error gives the tick, the seed, each object and field with both values, and the
// usual causes.
func (m *Mismatch) Error() string {
	if m.check == nil {
		return fmt.Sprintf("biotatest: tick %d does not play alike twice (seed %d)", m.Tick, m.Seed)
	}
	what := fmt.Sprintf(m.check.what, m.Tick)
	if m.Panic != nil {
		return fmt.Sprintf("biotatest: %s panicked (seed %d, %s):\n\t%v%s", what, m.Seed, m.source, m.Panic, m.detail)
	}
	return fmt.Sprintf("biotatest: %s gave another state (seed %d, %s):%s\nUsually %s.",
		what, m.Seed, m.source, report.Differences(m.Differences, "first", "then"), m.check.causes)
}
