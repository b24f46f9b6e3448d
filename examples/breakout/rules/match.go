package rules

import (
	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

const (
	startLives  = 3
	maxLives    = 6
	bannerTicks = 75
)

// Phase is where a match stands.
type Phase string

// The phases.
const (
	Starting Phase = "starting" // a level has been laid out
	Playing  Phase = "playing"
	Cleared  Phase = "cleared"
	Over     Phase = "over"
)

// Match is the one object that keeps the score.
type Match struct {
	Phase Phase
	Wait  int32 // ticks until the phase may end
	Level int32
	Lives int32
	Score int64
	Best  int64
	Combo int32 // bricks broken since a ball last met the paddle
}

func (m *Match) update(w *biota.World, in Input) {
	m.Wait = max(m.Wait-1, 0)
	switch {
	case in.Restart && m.Phase != Starting, in.Launch && m.Phase == Over && m.Wait == 0:
		restart(w)
	case m.Phase == Over, m.Wait > 0:
		// A banner is showing.
	case m.Phase == Cleared:
		m.begin(w, m.Level+1)
	case biota.All[Brick](w).Len() == 0:
		biota.Emit(w, Event{Kind: LevelCleared})
		m.enter(Cleared)
		destroyAll[Ball](w)
	default:
		m.Phase = Playing
		serve(w)
	}
}

func (m *Match) enter(p Phase) { m.Phase, m.Wait, m.Combo = p, bannerTicks, 0 }

func restart(w *biota.World) {
	m := biota.Singleton[Match](w).Write(w)
	*m = Match{Lives: startLives, Best: m.Best}
	m.begin(w, 1)
}

func (m *Match) begin(w *biota.World, level int32) {
	destroyAll[Background](w)
	destroyAll[Paddle](w)
	destroyAll[Brick](w)
	destroyAll[Ball](w)
	destroyAll[Capsule](w)
	m.Level = level
	m.enter(Starting)
	layOut(w, level)
	serve(w)
}

// serve supplies a paddle and a ball if there is none, as after a lost life or in
// a level that lists only bricks.
func serve(w *biota.World) {
	paddle := firstPaddle(w)
	if paddle.IsNil() {
		paddle = biota.Create(w, newPaddle())
	}
	if biota.All[Ball](w).Len() == 0 {
		biota.Create(w, Ball{Pos: paddle.Read(w).perch(), HeldBy: paddle})
	}
}

func (m *Match) score(points int32) {
	m.Score += int64(points)
	m.Best = max(m.Best, m.Score)
}

// loseBall costs a life if no other ball is left.
func (m *Match) loseBall(w *biota.World, pos fixed.Vec2) {
	biota.Emit(w, Event{Kind: BallFell, Pos: pos})
	if biota.All[Ball](w).Len() > 0 {
		return
	}
	biota.Emit(w, Event{Kind: LifeLost})
	m.Lives, m.Combo = max(m.Lives-1, 0), 0
	if m.Lives == 0 {
		m.enter(Over)
	}
}

func destroyAll[T any](w *biota.World) {
	for ref := range biota.All[T](w).Read() {
		ref.Destroy(w)
	}
}
