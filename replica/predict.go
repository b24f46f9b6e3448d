package replica

// A client's world is the mirror's newest state, with a snapshot on top, and on top of that the
// inputs that the state does not yet show. When more arrives, the world goes back to the
// snapshot, takes what is new, and runs the inputs that are still left again.

import (
	"fmt"
	"time"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/replica/internal/inputs"
	"github.com/biota/biota/replica/internal/mirror"
	"github.com/biota/biota/replica/internal/wire"
)

// What is predicted for one input has generations of its own. So when an earlier prediction
// gives up its slot, its handle does not come to lead to a later one.
const (
	generationsPerInput = 16
	inputsBeforeReuse   = 4096
)

type prediction struct {
	world   *store.World
	mirror  *mirror.Mirror
	predict func(input []byte) // nil if the game has no Predict
	log     inputs.Log
	floor   *store.GenerationFloor

	received store.Snapshot // the world as the mirror left it
	previous store.Snapshot // and before the last predicted tick
	bundle   uint64         // the frame of the bundle that the world has

	events   []any // of the inputs that this Update has added
	smoother smoother
}

func (p *prediction) init(w *store.World, m *mirror.Mirror, inputSize int, predict func(input []byte)) {
	*p = prediction{world: w, mirror: m, predict: predict, log: inputs.NewLog(inputSize), floor: w.NewGenerationFloor()}
	p.smoother = smoother{world: w, objects: map[plan.ID]*smoothed{}}
	p.received = w.Snapshot("NewClient")
}

// catchUp brings the world up to date with the mirror.
func (p *prediction) catchUp(now time.Duration) error {
	bundle := &p.mirror.Bundle
	if !p.mirror.Changed() && bundle.Frame == p.bundle {
		return nil
	}
	if p.predict != nil {
		p.smoother.remember(p.mirror)
	}
	if err := p.world.Restore(p.received); err != nil {
		return fmt.Errorf("the client's world cannot go back to the last state received, so leave its snapshots to the client: %w", err)
	}
	p.received.Release()
	if err := p.mirror.Apply(); err != nil {
		return err
	}
	p.world.SetTick(bundle.Tick)
	p.received, p.bundle = p.world.Snapshot("Update"), bundle.Frame
	p.log.Confirm(bundle.Used)
	if p.predict == nil {
		return nil
	}
	for number := p.log.Confirmed + 1; number <= p.log.Newest; number++ {
		p.run(number)
	}
	p.smoother.compare(now)
	return nil
}

// add takes a new input. Of more than limit, the oldest are no longer predicted.
func (p *prediction) add(input []byte, limit uint64) {
	p.log.Add(input, limit)
	if p.predict != nil {
		p.run(p.log.Newest)
		for event := range p.world.LastEvents() {
			p.events = append(p.events, event)
		}
	}
}

func (p *prediction) run(number uint64) {
	if number == p.log.Newest {
		p.previous.Release()
		p.previous = p.world.Snapshot("Update")
	}
	p.floor.Above = wire.PredictedAbove + uint32(number%inputsBeforeReuse)*generationsPerInput
	defer func() { p.floor.Above = 0 }()
	p.predict(p.log.At(number))
	p.world.EndTick()
}

// ahead returns how many ticks are predicted.
func (p *prediction) ahead() int {
	if p.predict == nil {
		return 0
	}
	return p.log.Len()
}

func (p *prediction) release() {
	p.previous.Release()
	p.received.Release()
}
