package biotatest

import (
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/report"
)

// Mismatch is the first tick that a sync test played again with a different result.
type Mismatch struct {
	Tick uint64 // the world's, as Step saw it
	Seed uint64

	// Differences are what the tick left different: A the first time, B the second.
	Differences []biota.Difference
	// Panic is set instead if the tick panicked. That is how [biota.Checked]
	// reports a write through Read, with the object, the field and both values.
	Panic any

	phase  *phase
	source string // of the inputs
	detail string // the inputs and the stack of a panic
}

// A phase is one part of the sync test: what it does, and the usual causes of a mismatch in it.
type phase struct{ what, causes string }

var (
	phaseFirstSetup   = &phase{what: "setting up tick %d"}
	phaseChooseInputs = &phase{what: "choosing the inputs of tick %d"}
	phaseJump         = &phase{what: "loading the replay's keyframe at tick %d"}
	phaseFirstRun     = &phase{what: "playing tick %d"}

	phaseSetupAgain = &phase{"setting up tick %d again",
		"Setup uses a global variable, map order, the clock, or random numbers that are not w.Rand's"}
	phaseRollback = &phase{"rolling back and playing tick %d again",
		"Step uses a global variable, map order, the clock, random numbers that are not w.Rand's, a service, or what a field tagged - points at"}
	phaseLoad = &phase{"saving and loading before tick %d",
		"an OnLoad changes a field that is not tagged -"}
	phaseAfterLoad = &phase{"saving, loading and playing tick %d again",
		"Step reads a field tagged - that no OnLoad rebuilds, Events, or a slice's capacity; or uses map order or the clock"}
	phaseDelayed = &phase{"playing tick %d again in another world, a moment later",
		"Step uses the clock, map order, or a global variable that outlives a game"}
)

// Error gives the tick, the seed, each object and field with both values, and the
// usual causes.
func (m *Mismatch) Error() string {
	if m.phase == nil {
		return fmt.Sprintf("biotatest: tick %d does not play alike twice (seed %d)", m.Tick, m.Seed)
	}
	what := fmt.Sprintf(m.phase.what, m.Tick)
	if m.Panic != nil {
		return fmt.Sprintf("biotatest: %s panicked (seed %d, %s):\n\t%v%s", what, m.Seed, m.source, m.Panic, m.detail)
	}
	return fmt.Sprintf("biotatest: %s gave another state (seed %d, %s):%s\nUsually %s.",
		what, m.Seed, m.source, report.Differences(m.Differences, "first", "then"), m.phase.causes)
}
