package rollback

import (
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/rollback/internal/member"
	"github.com/biota/biota/sim"
)

// gameAdapter is the game as a node sees it. A node handles inputs as bytes, so
// that only the code behind this interface needs the input's type.
type gameAdapter interface {
	readInput(dst []byte, player int) []byte        // appends a local player's controls
	guessInput(dst []byte, player int, tick uint64) // overwrites dst
	validateInput(input []byte) error
	step(row []byte) // runs one tick
	tickConfirmed(tick uint64, row []byte)
	recordJump()     // the world was started or loaded
	recordKeyframe() // the frame's ticks have run
}

// typedGame is the gameAdapter for inputs of type I.
type typedGame[I comparable] struct {
	rules     sim.Game[I]
	codec     plan.Codec[I]
	matchCopy *matchCopy
	recorder  recorder[I]
	handles   *handleFilter[I] // nil without SafeHandles

	input     func(player int) I                    // set during Update
	guess     func(player int, last I, ahead int) I // or nil
	onConfirm func(tick uint64, inputs []sim.Input[I])

	// Scratch memory.
	decoded []sim.Input[I] // one for each player
	value   I
	decoder plan.Decoder
}

func (g *typedGame[I]) readInput(dst []byte, player int) []byte {
	input := g.input(player)
	if g.handles != nil {
		input = g.handles.apply(input)
	}
	return g.encode(dst, input)
}

func (g *typedGame[I]) guessInput(dst []byte, player int, tick uint64) {
	log := g.matchCopy.log
	last := log.Last(player)
	if g.guess == nil {
		copy(dst, last)
		return
	}
	g.encode(dst[:0], g.guess(player, g.decode(last), int(tick+1-log.NextMissing(player))))
}

func (g *typedGame[I]) validateInput(input []byte) error {
	return g.codec.DecodeInto(&g.value, input, &g.decoder)
}

func (g *typedGame[I]) step(row []byte) { g.rules.Advance(g.matchCopy.world, g.decodeRow(row)) }

func (g *typedGame[I]) tickConfirmed(tick uint64, row []byte) {
	if g.recorder.active() {
		g.recorder.tick(tick, g.decodeRow(row))
	}
	if g.onConfirm != nil {
		g.onConfirm(tick, g.decodeRow(row))
	}
}

func (g *typedGame[I]) recordJump() { g.recorder.jump() }

func (g *typedGame[I]) recordKeyframe() { g.recorder.keyframe() }

// encode panics on a Def from another catalog, which the other peers would reject.
func (g *typedGame[I]) encode(dst []byte, v I) []byte {
	if err := g.codec.Check(v); err != nil {
		panic("rollback: " + err.Error())
	}
	return g.codec.Append(dst, v)
}

// decode reads an input from the log, which holds only valid ones.
func (g *typedGame[I]) decode(input []byte) (v I) {
	if input == nil {
		return v
	}
	_ = g.codec.DecodeInto(&g.value, input, &g.decoder)
	return g.value
}

// decodeRow returns a row's inputs, which are good until the next call.
func (g *typedGame[I]) decodeRow(row []byte) []sim.Input[I] {
	clear(g.decoded)
	for p := range member.Set(row[0]).All() {
		g.decoded[p] = sim.Input[I]{Value: g.decode(g.matchCopy.log.Input(row, p)), Present: true}
	}
	return g.decoded
}
