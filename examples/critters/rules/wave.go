package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

// RestTicks is the pause before each wave.
const RestTicks = 5 * second / 2

// BossWave reports whether the wave has a boss.
func (m *Match) BossWave() bool { return m.Wave%5 == 0 }

// sendWaves spends each wave's budget in packs, and ends it when they are dead.
func (t *turn) sendWaves() {
	m := t.match
	if m.Phase == Over || len(t.grid(Players).spots) == 0 {
		return
	}
	if m.Phase == Resting {
		if m.Clock >= RestTicks {
			t.beginWave()
		}
		return
	}
	foes := t.countFoes()
	switch {
	case m.Budget > 0:
		gap := max(3*second-8*m.Wave, second)
		if foes == 0 || m.Clock%gap == 0 {
			t.sendPack()
		}
	case foes == 0:
		m.Wave++
		m.enter(Resting)
		t.drop(Heart, centre())
	}
}

func (t *turn) beginWave() {
	m := t.match
	m.enter(Fighting)
	m.Budget = (10 + 8*m.Wave) * (1 + t.playing()) / 2
	who := Nipper
	if m.BossWave() {
		who = Queen
		m.Budget /= 3
		t.hatchQueen(t.clearing())
	}
	emit(t.w, WaveBegan, who, centre())
}

// sendPack hatches a few foes of one kind. Each of the first waves adds a kind.
func (t *turn) sendPack() {
	packs := [...]struct {
		hatch      func(fixed.Vec2)
		size, cost int32
	}{
		{t.hatchNipper, 5, 1},
		{t.hatchSpitter, 2, 3},
		{t.hatchDarter, 3, 2},
		{t.hatchGulper, 1, 5},
	}
	m, rng := t.match, t.w.Rand()
	pack := packs[rng.Int32N(min(max(m.Wave, 1), int32(len(packs))))]
	at := t.clearing()
	for range pack.size + pack.size*min(m.Wave, 24)/8 {
		pack.hatch(at.Add(t.scatter(40 * px)))
		m.Budget -= pack.cost
	}
}

// refillCrowd replaces, in little schools, those that have been eaten.
func (t *turn) refillCrowd() {
	if t.w.Tick()%second != 0 {
		return
	}
	missing := t.match.crowd()
	for _, c := range biota.All[Critter](t.w).Read() {
		if c.Team == Prey {
			missing--
		}
	}
	for missing > 0 {
		size := min(missing, 5+t.w.Rand().Int32N(6))
		t.hatchSchool(t.anywhere(), size)
		missing -= size
	}
}

// countFoes counts those that are hatching too, which the grid lacks.
func (t *turn) countFoes() (n int) {
	for _, creature := range biota.AllAs[Creature](t.w).Read() {
		if creature.Base().Team == Foes {
			n++
		}
	}
	return n
}

func (t *turn) playing() (n int32) {
	for _, seat := range t.match.Seats {
		if seat.Present {
			n++
		}
	}
	return n
}

// clearing looks for a place that is well away from the players.
func (t *turn) clearing() (at fixed.Vec2) {
	for range 8 {
		at = t.anywhere()
		ship := t.grid(Players).nearest(t.w, at).Read(t.w)
		if ship == nil || !ship.Shape().Pos.Within(at, 260*px) {
			break
		}
	}
	return at
}

func (t *turn) anywhere() fixed.Vec2 {
	const margin = 60
	rng := t.w.Rand()
	return fixed.Vec2{
		X: fixed.Random(rng, margin*px, (Width-margin)*px),
		Y: fixed.Random(rng, margin*px, (Height-margin)*px),
	}
}

func (t *turn) scatter(by fixed.Num) fixed.Vec2 {
	rng := t.w.Rand()
	return fixed.Vec2{X: fixed.Random(rng, -by, by), Y: fixed.Random(rng, -by, by)}
}
