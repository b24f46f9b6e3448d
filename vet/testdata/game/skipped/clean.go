package skipped

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

type Look struct{ Glow int }

func (l *Look) Fade(n int) { l.Glow -= n }

type Voice struct{ Volume int }

func (v *Voice) Play() { v.Volume++ }

type Unit struct {
	HP     int
	Look   `biota:"-"`
	Bonus  int    `biota:"-"`
	Flash  int    `biota:"-"`
	Voice  *Voice `biota:"-"`
	Near   []int  `biota:"-"`
	Table  []int  `biota:"-"`
	Weight int    `biota:"-"`
	Reach  int    `biota:"-"`
	Rank   int    `biota:"-"`
}

func (u *Unit) OnLoad(*biota.World, biota.ID) {
	u.Weight = u.HP
	u.measure()
}

func (u *Unit) measure() { fill(&u.Reach) }

func fill(n *int) { *n = 1 }

type Rules struct {
	Gravity int `biota:"-"`
}

func (*Rules) OnLoad(w *biota.World, _ biota.ID) {
	for _, u := range biota.All[Unit](w).Write() {
		u.Rank = 1
	}
}

func register(s *biota.Schema) {
	biota.RegisterSingleton[Rules](s, "Rules", biota.Default(Rules{Gravity: 10}))
}

var Game = sim.Game[int]{Setup: setup}

func setup(w *biota.World, _ int) {
	u := Unit{Bonus: 2}
	u.HP = u.Bonus
	biota.Create(w, u)
}

func kept(w *biota.World, _ []sim.Input[int]) {
	for _, u := range biota.All[Unit](w).Write() {
		u.HP += u.Weight + u.Reach + u.Rank + biota.Singleton[Rules](w).Read(w).Gravity

		u.Flash++
		u.Glow = max(u.Glow-1, u.Flash)
		u.Look.Fade(u.HP)
		if u.Flash > 0 {
			u.Flash--
		}
		u.Voice = nil

		u.Near = append(u.Near[:0], u.HP)
		u.HP += u.Near[0]
		if u.Table == nil {
			u.Table = []int{1, 2}
		}
		u.HP += u.Table[1]
	}
}

func draw(u *Unit) int { return u.Bonus }
