package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// A Player moves a cursor through the file and steps the game with each tick's inputs.
// To seek, it starts from the nearest earlier state that it has (the current one, a
// checkpoint or a keyframe) and simulates forwards. Between calls, the world is at the
// cursor's position and the checksums and keyframes recorded there have been handled.

var errPanicked = errors.New("replay: the game panicked in the middle of a tick: seek to another position")

// Player plays a replay in a world, and checks the world against the recorded
// checksums. Its world always holds the state at its position; if a jump was recorded
// at that position, the state after the jump. Do not change that world.
//
// Use a Player only from the goroutine that uses the world. The calls that move it
// are boundaries, and may invalidate the world's snapshots.
type Player[I comparable] struct {
	file  *File
	game  sim.Game[I]
	world *biota.World
	playSettings
	sameSchema bool // the recorded checksums can be compared only if so

	codec     codec[I]
	inputs    []sim.Input[I]
	cursor    *tape.Cursor
	lastMatch int   // the last position known to match the recording
	outOfSync bool  // it has diverged, and has not reached a keyframe since
	fatal     error // the file or the game failed; only a seek clears it

	checkpoints checkpoints
	pacing
}

// PlayOption sets up a [Player].
type PlayOption struct{ apply func(*playSettings) }

type playSettings struct {
	anyVersion bool
	loading    []save.Option
}

// AnyVersion plays a replay from another version of the game, or with other catalogs,
// to see whether and where it diverges. If the schema has changed, or a catalog's entry
// has been renamed, only keyframes can be compared.
func AnyVersion() PlayOption { return PlayOption{func(s *playSettings) { s.anyVersion = true }} }

// Loading gives the options with which keyframes are loaded, such as [save.MaxBytes].
func Loading(opts ...save.Option) PlayOption {
	return PlayOption{func(s *playSettings) { s.loading = append(s.loading, opts...) }}
}

// NewPlayer loads the start of the replay into w, which must have the game's schema.
// It returns an [ErrOtherGame], and leaves w alone, if f is not of this game.
func NewPlayer[I comparable](f *File, game sim.Game[I], w *biota.World, opts ...PlayOption) (*Player[I], error) {
	codec, err := codecForFile(f, game)
	if err = cmp.Or(checkPlayable(game, w), err); err != nil {
		return nil, err
	}
	if codec, err = codec.reading(f, w); err != nil {
		return nil, err
	}
	h, schema := f.tape.Header, schemaOf(w)
	p := &Player[I]{
		file: f, game: game, world: w, sameSchema: h.Fingerprint == schema.Fingerprint && !mayRename(schema, h.Catalogs),
		codec: codec, inputs: make([]sim.Input[I], h.Players), pacing: pacing{speed: 1},
	}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&p.playSettings)
		}
	}
	const remedy = "play it with the build that recorded it, or try with replay.AnyVersion"
	switch {
	case p.anyVersion:
	case h.GameVersion != int64(game.Version):
		return nil, f.wrapErr(fmt.Errorf("%w: it was recorded by version %d of %q, and this is version %d: %s", ErrOtherGame, h.GameVersion, h.Game, game.Version, remedy))
	case codec.otherCatalogs:
		return nil, f.wrapErr(fmt.Errorf("%w: it was recorded with %s: %s", ErrOtherGame, plan.CompareCatalogs(schema.CatalogHashes, h.Catalogs), remedy))
	case !p.sameSchema:
		return nil, f.wrapErr(fmt.Errorf("%w: the registered types of %q have changed since it was recorded: %s", ErrOtherGame, h.Game, remedy))
	}
	if err := p.Seek(0); err != nil {
		return nil, err
	}
	return p, nil
}

// mayRename reports whether a name in the recording may load as an alias. The same
// state then has another checksum, since that covers names.
func mayRename(schema *plan.Schema, recorded []plan.CatalogHash) bool {
	for i, now := range schema.CatalogHashes {
		sameNames := func(then plan.CatalogHash) bool { return then.Name == now.Name && then.Names == now.Names }
		if schema.Catalogs[i].HasAliases() && !slices.ContainsFunc(recorded, sameNames) {
			return true
		}
	}
	return false
}

// World returns the world that the replay plays in.
func (p *Player[I]) World() *biota.World { return p.world }

// Position returns how many of the recording's ticks have been played.
func (p *Player[I]) Position() int { return p.cursor.Position }

// Len returns the last position.
func (p *Player[I]) Len() int { return p.file.tape.Ticks }

// Inputs returns the inputs of the tick that was played last, valid until the next.
// They are zero after a seek that played none.
func (p *Player[I]) Inputs() []sim.Input[I] { return p.inputs }

// Release frees the snapshots that the player holds in its world. Call it before
// the game takes the world over. The player must not be used afterwards.
func (p *Player[I]) Release() {
	p.previous.Release()
	p.checkpoints.clear()
}

// Step plays one tick. At the end it returns io.EOF, also if the replay was cut.
//
// It returns a *[Divergence] if the world no longer matches the recording. The
// tick has been played even so, and playback can go on: the next keyframe restores
// the recorded state, and nothing more is reported until then.
func (p *Player[I]) Step() error {
	p.previous.Release()
	return p.step()
}

func (p *Player[I]) step() error {
	if p.fatal != nil || p.cursor.Position == p.Len() {
		return cmp.Or(p.fatal, io.EOF)
	}
	if err := p.codec.next(p.cursor, p.inputs); err != nil {
		return p.fail(err)
	}
	p.fatal = errPanicked // stays set if Step panics and the caller recovers
	p.game.Advance(p.world, p.inputs)
	p.fatal = nil
	return p.applyMarks()
}

// applyMarks handles the checksums and keyframes at the cursor's position. It compares
// the world with each, and loads a keyframe that is a jump or follows a divergence.
func (p *Player[I]) applyMarks() (diverged error) {
	for {
		m, ok, err := p.cursor.Mark()
		if ok && !m.Jump && !p.outOfSync {
			var d *Divergence
			if d, err = p.check(m); d != nil {
				diverged, p.outOfSync = d, true
				p.checkpoints.clear()
			}
		}
		if err == nil && m.IsKeyframe && (m.Jump || p.outOfSync) {
			err = p.load(m.Keyframe)
		}
		if err != nil {
			return p.fail(err)
		}
		if !ok {
			break
		}
	}
	if !p.outOfSync {
		p.checkpoints.maybeAdd(p.world, p.cursor, p.lastMatch)
	}
	return diverged
}

func (p *Player[I]) fail(err error) error {
	p.fatal = p.file.wrapErr(err)
	return p.fatal
}

// load puts a keyframe in the player's world.
func (p *Player[I]) load(k tape.Keyframe) error {
	if err := p.read(k, p.world); err != nil {
		return err
	}
	p.lastMatch, p.outOfSync = k.Position, false
	p.checkpoints.clear()
	return nil
}

// read loads a keyframe into w, and checks the result against the recorded checksum.
func (p *Player[I]) read(k tape.Keyframe, w *biota.World) error {
	src, err := p.file.tape.Save(k.Offset)
	if err != nil {
		return err
	}
	changes, err := save.Read(src, w, p.loading...)
	if err != nil {
		for _, damage := range []error{save.ErrEmpty, save.ErrForeign, save.ErrCut, save.ErrDamaged, save.ErrInvalid} {
			if errors.Is(err, damage) {
				err = fmt.Errorf("%w: %w", ErrDamaged, err)
				break
			}
		}
		if errors.Is(err, save.ErrNewer) && p.sameSchema {
			err = fmt.Errorf("%w: %w", ErrNewer, err)
		}
		return fmt.Errorf("the keyframe at position %d does not load: %w", k.Position, err)
	}
	if p.codec.otherCatalogs && len(changes.Dropped) > 0 {
		p.sameSchema = false // save.AllowUnknown has let a name go
	}
	if w.Tick() != k.Tick || p.sameSchema && w.Checksum() != k.Checksum {
		return fmt.Errorf("the keyframe at position %d does not load as the state that was recorded: either an OnLoad changes a field that is not tagged -, or %w", k.Position, ErrDamaged)
	}
	return nil
}

// Seek goes to a position, clamped to the recording. It simulates
// from the nearest earlier state that it has, so at most one keyframe interval.
// A short way back, as in Seek(p.Position()-1), is usually much less.
//
// If it finds a *[Divergence] on the way it returns that, but still reaches the position.
func (p *Player[I]) Seek(position int) (diverged error) {
	position = min(max(position, 0), p.Len())
	p.previous.Release()
	if err := p.jumpNear(position); err != nil {
		return err
	}
	for p.cursor.Position < position {
		err := p.step()
		if p.fatal != nil {
			return err
		}
		diverged = cmp.Or(diverged, err)
	}
	return diverged
}

// jumpNear goes to the nearest state at or before the position that needs no
// simulation: the current state, a checkpoint or a keyframe.
func (p *Player[I]) jumpNear(position int) error {
	k, err := p.file.tape.KeyframeAt(position)
	if err != nil {
		return p.file.wrapErr(err)
	}
	if p.cursor != nil && p.fatal == nil {
		if at := p.cursor.Position; k.Position <= at && at <= position {
			return nil
		}
		if cp, ok := p.checkpoints.rewind(p.world, k.Position, position); ok {
			p.cursor, p.lastMatch, p.outOfSync = cp.cursor.Clone(), cp.lastMatch, false
			clear(p.inputs)
			return nil
		}
	}
	p.cursor, p.fatal = p.file.tape.Cursor(k), nil
	clear(p.inputs)
	if _, _, err = p.cursor.Mark(); err == nil {
		err = p.load(k)
	}
	if err != nil {
		return p.fail(err)
	}
	return p.applyMarks()
}
