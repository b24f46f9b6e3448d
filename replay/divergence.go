package replay

import (
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/report"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/sim"
)

// Moment is a place in a recording.
type Moment struct {
	Position int
	Tick     uint64 // the world's
}

// String gives the tick, and the position too where that differs.
func (m Moment) String() string {
	if uint64(m.Position) == m.Tick {
		return fmt.Sprintf("tick %d", m.Tick)
	}
	return fmt.Sprintf("tick %d (position %d)", m.Tick, m.Position)
}

// Divergence is the error of a replay that the game no longer plays as recorded.
type Divergence struct {
	Good Moment // the last moment that matched the recording
	Bad  Moment // the first that did not

	// Differences are those at Keyframe, the first from Bad on. A is as recorded
	// and B as played. There are none if a jump or a cut comes before a keyframe,
	// or if the game matches again by then, or panics on the way.
	Keyframe    Moment
	Differences []biota.Difference
}

// Error says between which ticks the game diverged, and lists the first differences.
func (d *Divergence) Error() string {
	text := fmt.Sprintf("replay: the game diverged from the recording between %v and %v: it has changed, or is not deterministic", d.Good, d.Bad)
	if len(d.Differences) > 0 {
		text += fmt.Sprintf("\nat the keyframe of %v:%s", d.Keyframe, report.Differences(d.Differences, "recorded", "played"))
	}
	return text
}

// check compares the world with a checksum, or with a keyframe that is not a jump.
func (p *Player[I]) check(m tape.Mark) (*Divergence, error) {
	if !p.sameSchema && !m.IsKeyframe {
		return nil, nil
	}
	if !p.sameSchema {
		recorded, err := p.keyframeWorld(m.Keyframe)
		if err != nil {
			return nil, err
		}
		m.Checksum = recorded.Checksum()
	}
	if p.world.Checksum() == m.Checksum {
		p.lastMatch = m.Position
		return nil, nil
	}
	d := &Divergence{Good: Moment{p.lastMatch, m.Tick - uint64(m.Position-p.lastMatch)}, Bad: Moment{m.Position, m.Tick}}
	k, ok, err := p.keyframeFrom(m)
	if !ok {
		return d, err
	}
	recorded, err := p.keyframeWorld(k)
	if err == nil {
		err = p.diffAtKeyframe(d, k, recorded)
	}
	return d, err
}

// keyframeFrom returns the first keyframe from m on, unless that is a jump.
func (p *Player[I]) keyframeFrom(m tape.Mark) (_ tape.Keyframe, ok bool, _ error) {
	if m.IsKeyframe {
		return m.Keyframe, true, nil
	}
	for k, err := range p.file.tape.KeyframesFrom(p.cursor.Base, p.Len()) {
		if k != p.cursor.Base {
			return k, err == nil && !k.Jump, err
		}
	}
	return tape.Keyframe{}, false, nil
}

// diffAtKeyframe plays on to a keyframe inside a prediction, and stores in d how the
// world differs from it.
func (p *Player[I]) diffAtKeyframe(d *Divergence, k tape.Keyframe, recorded *biota.World) (err error) {
	// A game that has diverged may well panic on inputs that were meant for another
	// state, and that must not hide the divergence.
	defer func() { _ = recover() }()
	c, inputs := p.cursor.Clone(), make([]sim.Input[I], len(p.inputs))
	p.world.Predict(func() {
		for c.Position < k.Position {
			if err = p.codec.next(c, inputs); err != nil {
				return
			}
			p.game.Advance(p.world, inputs)
		}
		d.Keyframe, d.Differences = Moment{k.Position, k.Tick}, biota.Diff(recorded, p.world)
	})
	return err
}

// keyframeWorld loads a keyframe into a new world, to be compared.
func (p *Player[I]) keyframeWorld(k tape.Keyframe) (*biota.World, error) {
	w := bridge.World(bridge.Store(p.world).BlankForDiff())
	return w, p.read(k, w)
}
