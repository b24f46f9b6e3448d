package space

import (
	"slices"
	"sync"

	"github.com/biota/biota/fixed"
)

// A slide is a series of casts. After a hit, what is left of the move loses the part
// that leads into the wall, and is cast again. Each wall deflects the move as it was
// asked for, not as the last wall left it. So a corner gives the same result whichever
// wall is met first, and a wall that is not really there has no lasting effect.
//
// Such walls are what catches at seams, and there are four kinds:
//   - A move that lands exactly on a seam also meets the hidden side of the next tile.
//     The way along that side is blocked at once, and the way along the floor is free.
//   - Rounding leaves one tile a hair above its neighbour. The shape steps round it.
//   - A shape that is sunk in the floor faces the next tile's side. It is pushed out first.
//   - A round shape just beside a seam meets a tile's corner, whose normal slants by a hair. In a
//     gap of the shape's own size there is no room to follow that, so it follows the axis.
//
// Every move is checked before it is made, so a shape that starts clear ends clear.

const (
	// skin is the highest lip that a shape steps round.
	skin = fixed.One / 4096
	// progress is the longest move after which a shape is still at the same spot.
	progress = 4 * skin
	// steep is the slope at which a wall is more in the way than alongside.
	steep = fixed.One / 64

	maxCasts  = 64 // of one slide, not counting those that check a move
	maxWalls  = 6  // that are tried at one spot
	maxSteps  = 3  // round lips, at one spot
	maxPushes = 4  // out of what a shape starts in
	maxTries  = 32 // ways out that are compared for one push
)

// Bump is a wall that a slide met. Its Time is the share of the move that had been used.
type Bump[H any] struct {
	Hit
	With H
}

// Slide is [Lookup.Slide] for walls that are in no index, such as tiles. It calls near
// several times. Each time, near must call add for every wall that touches the box
// from lo to hi, in an order that depends on the state alone. It may add others too,
// and must not keep add.
func Slide[H any](s Shape, move fixed.Vec2, near func(lo, hi fixed.Vec2, add func(with H, wall Shape))) (moved fixed.Vec2, bumps []Bump[H]) {
	return slide(s, move, func(path sweep, add func(H, Shape)) { near(path.bounds.lo, path.bounds.hi, add) })
}

// finder calls add for every wall that may meet a sweep.
type finder[H any] func(path sweep, add func(H, Shape))

func slide[H any](s Shape, move fixed.Vec2, find finder[H]) (moved fixed.Vec2, bumps []Bump[H]) {
	if s.repair(); s.len == 0 || move == (fixed.Vec2{}) {
		return move, nil
	}
	m := newMover[H](s)
	defer m.release()
	m.walk(find, limited(move))
	if len(m.bumps) > 0 {
		bumps = slices.Clone(m.bumps)
	}
	return m.moved, bumps
}

// mover is a shape in the course of a slide.
type mover[H any] struct {
	shape Shape // where it is now
	moved fixed.Vec2
	bumps []Bump[H]
	walls []wall[H] // those that the last search found
	add   func(H, Shape)
	pool  *sync.Pool // that it goes back to
}

type wall[H any] struct {
	shape Shape
	with  H
}

// moverPools spares each slide its allocations. It holds a *sync.Pool for each type of mover.
var moverPools sync.Map

func newMover[H any](s Shape) *mover[H] {
	pool, ok := moverPools.Load((*H)(nil))
	if !ok {
		pool, _ = moverPools.LoadOrStore((*H)(nil), new(sync.Pool))
	}
	m, ok := pool.(*sync.Pool).Get().(*mover[H])
	if !ok {
		m = &mover[H]{pool: pool.(*sync.Pool)}
		m.add = func(with H, s Shape) {
			if s.repair(); s.len > 0 {
				m.walls = append(m.walls, wall[H]{s, with})
			}
		}
	}
	m.shape, m.moved = s, fixed.Vec2{}
	return m
}

func (m *mover[H]) release() {
	clear(m.bumps)
	clear(m.walls)
	m.bumps, m.walls = m.bumps[:0], m.walls[:0]
	m.pool.Put(m)
}

func (m *mover[H]) walk(find finder[H], wish fixed.Vec2) {
	var (
		leg     = wish      // the wish, as the last wall deflects it
		unused  = fixed.One // the share of the whole move that the wish still is
		settled int         // the bumps from this one on are at the present spot
		steps   int         // round lips, at the present spot
	)
	for casts := range maxCasts {
		hit, w := m.firstHit(find, leg)
		if w == nil {
			m.keepLastBump(settled)
			m.shift(leg)
			return
		}
		met := *w
		if casts == 0 && m.pushOut(find) {
			continue
		}
		step := m.advance(find, leg, hit.Time)
		tried := m.bumps[max(settled-1, 0):] // the wall that led here is one of them
		if !step.Within(fixed.Vec2{}, progress) {
			m.keepLastBump(settled)
			settled, tried, steps = len(m.bumps), nil, 0
		}
		wish, unused = wish.Sub(wish.Scale(hit.Time)), unused-unused.Mul(hit.Time)
		rest := leg.Sub(step)
		stuck := len(tried) >= maxWalls || slices.ContainsFunc(tried, func(b Bump[H]) bool { return b.Normal == hit.Normal })
		if steps < maxSteps && m.stepRound(find, rest, hit, &met.shape, stuck) {
			leg, steps = rest, steps+1
			continue
		}
		bump := Bump[H]{Hit{fixed.One - unused, hit.Point, hit.Normal}, met.with}
		if stuck {
			if leg = m.wayAlongAxis(find, wish, hit.Normal); leg == (fixed.Vec2{}) {
				return
			}
			if wish.Dot(hit.Normal) < 0 {
				m.bumps = append(m.bumps, bump)
			}
			continue
		}
		m.bumps = append(m.bumps, bump)
		if leg = deflected(wish, hit.Normal); leg == (fixed.Vec2{}) {
			m.keepLastBump(settled)
			return
		}
	}
}

// deflected returns move without the part that leads into a wall.
func deflected(move, normal fixed.Vec2) fixed.Vec2 {
	into := -move.Dot(normal)
	if into < 0 {
		return move
	}
	along := move.Add(normal.Scale(into))
	if onAxis(normal) {
		return along
	}
	// The normal is rounded, so lean away from the wall by more than its error.
	lean := (move.X.Abs()+move.Y.Abs())>>28 + 256*fixed.Step
	if along.Within(fixed.Vec2{}, lean) {
		return fixed.Vec2{}
	}
	return limited(along.Add(normal.Scale(lean)))
}

// wayAlongAxis returns the part of a wish along the axis that a wall nearly follows, or zero
// if there is no such axis or that way is blocked too.
func (m *mover[H]) wayAlongAxis(find finder[H], wish, normal fixed.Vec2) fixed.Vec2 {
	switch {
	case normal.X.Abs() < steep:
		wish.Y = 0
	case normal.Y.Abs() < steep:
		wish.X = 0
	default:
		return fixed.Vec2{}
	}
	if hit, w := m.firstHit(find, wish); w != nil && wish.Scale(hit.Time).Within(fixed.Vec2{}, progress) {
		return fixed.Vec2{}
	}
	return wish
}

func (m *mover[H]) shift(by fixed.Vec2) {
	m.shape, m.moved = m.shape.Moved(by), m.moved.Add(by)
	m.shape.repair()
}

// search fills m.walls with what a move may meet.
func (m *mover[H]) search(find finder[H], move fixed.Vec2) {
	clear(m.walls)
	m.walls = m.walls[:0]
	find(newSweep(m.shape.bounds(), move), m.add)
}

// firstHit returns the wall that cuts a move shortest, which is good until the next
// search, or nil and a Time of 1.
func (m *mover[H]) firstHit(find finder[H], move fixed.Vec2) (first impact, w *wall[H]) {
	m.search(find, move)
	first.Time = fixed.One
	for i := range m.walls {
		hit, ok := cast(&m.shape, move, &m.walls[i].shape, gentlest)
		if ok && (hit.Time < first.Time || w != nil && hit.Time == first.Time && m.prefers(hit.Hit, first.Hit, move)) {
			first, w = hit, &m.walls[i]
		}
	}
	return first, w
}

// prefers compares two hits at one time. It takes the wall that is least in the way, and
// then the one nearest the shape's middle: the tile underfoot, not the one at a corner.
func (m *mover[H]) prefers(hit, other Hit, move fixed.Vec2) bool {
	if order := dot(move, hit.Normal).compare(dot(move, other.Normal)); order != 0 {
		return order > 0
	}
	b := m.shape.bounds()
	middle := b.lo.Add(b.hi).Scale(fixed.Half).Add(move.Scale(hit.Time))
	d, e := hit.Point.Sub(middle), other.Point.Sub(middle)
	return dot(d, d).less(dot(e, e))
}

// advance makes the share of a move that comes before its first hit, and returns it.
// Rounded, that share may cut into a wall which the whole move only passed, and is
// then made shorter.
func (m *mover[H]) advance(find finder[H], move fixed.Vec2, time fixed.Num) fixed.Vec2 {
	step := move.Scale(time)
	for back := fixed.Step; !onAxis(move) && step != (fixed.Vec2{}); back *= 4 {
		if _, w := m.firstHit(find, step); w == nil {
			break
		}
		step = move.Scale(max(time-back, 0))
	}
	m.shift(step)
	return step
}

// keepLastBump forgets the walls that were tried at one spot, from the given bump on,
// except the one that decided the way on. The others may be hidden sides.
func (m *mover[H]) keepLastBump(from int) {
	m.bumps = slices.Delete(m.bumps, from, max(len(m.bumps)-1, from))
}

// stepRound moves the shape sideways by about a skin, if that takes it past the side
// that it has hit: to a clear way, or to a side that faces another way. Another side of
// the same wall must be gentler, as a ramp's slope is, unless the shape is stuck.
func (m *mover[H]) stepRound(find finder[H], move fixed.Vec2, hit impact, wall *Shape, stuck bool) bool {
	forward := unit(move)
	steepness := -forward.Dot(hit.Normal)
	if move == (fixed.Vec2{}) || !stuck && !hit.rounded && steepness < steep {
		return false
	}
	// If the side goes on in the next tile, it is met again within this distance.
	ahead := (3 * skin).Div(max(steepness, steep))
	probe := forward.Scale(ahead)
	if move.Within(fixed.Vec2{}, ahead) {
		move = probe
	}
	shape, moved := m.shape, m.moved
	for _, side := range [...]fixed.Num{skin, -skin} {
		aside := forward.Perp().Scale(side)
		if stuck {
			// It may be in a notch: back out, and go too far to step in again.
			aside = aside.Add(aside).Sub(forward.Scale(skin))
		}
		beside := shape.Moved(aside)
		beside.repair()
		again, ok := cast(&beside, move, wall, gentlest)
		if ok && (again.Normal == hit.Normal || !stuck && -forward.Dot(again.Normal) > steepness-steep) {
			continue
		}
		if m.stepAside(find, aside, &beside) {
			if again, w := m.firstHit(find, probe); w == nil || !again.Normal.Within(hit.Normal, steep) {
				return true
			}
		}
		m.shape, m.moved = shape, moved
	}
	return false
}

// stepAside makes as much as it can of a tiny move that ends at beside, and reports
// whether that is any.
func (m *mover[H]) stepAside(find finder[H], move fixed.Vec2, beside *Shape) bool {
	hit, w := m.firstHit(find, move)
	// A shape between two lips scrapes one of them on the way out. That does no harm if
	// it ends clear and overlaps its old place, since no wall can then lie between.
	if w != nil && overlaps(&m.shape, beside) && !slices.ContainsFunc(m.walls, func(w wall[H]) bool { return overlaps(beside, &w.shape) }) {
		m.shift(move)
		return true
	}
	return m.advance(find, move, hit.Time) != fixed.Vec2{}
}

// pushOut moves the shape out of the walls that it overlaps, and reports whether it did.
// If there is no room, it leaves the shape where it was. The last search must cover the shape.
func (m *mover[H]) pushOut(find finder[H]) bool {
	shape, moved := m.shape, m.moved
	for pushes := 0; ; pushes++ {
		push := m.bestPush()
		if push == (fixed.Vec2{}) {
			return pushes > 0
		}
		if pushes == maxPushes || m.meetsNewWall(find, push) {
			m.shape, m.moved = shape, moved
			return false
		}
		m.shift(push)
	}
}

// bestPush returns a move that parts the shape from one wall, or zero if it overlaps
// none. It takes the one that leaves the least to do, since one tile's shortest way out
// may lead into the next.
func (m *mover[H]) bestPush() (best fixed.Vec2) {
	least, tries, here := fixed.Max, 0, m.shape.bounds()
	for i := 0; i < len(m.walls) && tries < maxTries; i++ {
		c, ok := overlap(&m.shape, &m.walls[i].shape)
		if !ok {
			continue
		}
		tries++
		push := limited(c.Normal.Scale(c.Depth))
		after := m.shape.Moved(push)
		after.repair()
		var left fixed.Num
		for j := range m.walls {
			// A search may or may not find walls that are further off, so those must not count.
			if w := &m.walls[j].shape; here.meets(w.bounds()) {
				other, _ := overlap(&after, w)
				left = max(left, other.Depth)
			}
		}
		if cost := c.Depth/2 + left; cost < least {
			best, least = push, cost
		}
	}
	return best
}

// meetsNewWall reports whether a move is cut short by a wall that the shape does not overlap yet.
func (m *mover[H]) meetsNewWall(find finder[H], move fixed.Vec2) bool {
	m.search(find, move)
	for i := range m.walls {
		w := &m.walls[i].shape
		if hit, ok := cast(&m.shape, move, w, gentlest); ok && hit.Time < fixed.One && !overlaps(&m.shape, w) {
			return true
		}
	}
	return false
}
