package rollback_test

import (
	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

// The arena is a small game that creates, owns and destroys objects, and in
// which every input leaves a mark on the checksum.

type Pad struct {
	Move int8
	Fire bool
}

type Ship struct {
	Player  int32
	X       float64 `biota:"lerp"`
	Health  int32
	Bullets []biota.Own[Bullet]
}

type Bullet struct {
	Target biota.Ref[Ship]
	Life   int32
}

type Board struct {
	Ships   [8]biota.Ref[Ship]
	History uint64
}

type Cargo struct{ Data []byte }

type Shot struct{ Player int32 }

type Hit struct{ By, Victim int32 }

var arena = sim.Game[Pad]{Name: "arena", Version: 1, Schema: arenaSchema(), Step: stepArena}

func arenaSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Ship](s, "Ship")
	biota.Register[Bullet](s, "Bullet")
	biota.Register[Cargo](s, "Cargo")
	biota.RegisterSingleton[Board](s, "Board")
	return s
}

func stepArena(w *biota.World, inputs []sim.Input[Pad]) {
	board := biota.Singleton[Board](w).Write(w)
	for p, in := range inputs {
		if !in.Present {
			board.Ships[p].Destroy(w)
			continue
		}
		board.History = board.History*31 + uint64(uint8(in.Value.Move))
		if !board.Ships[p].Alive(w) {
			board.Ships[p] = biota.Create(w, Ship{Player: int32(p), Health: 3})
		}
		ship := board.Ships[p].Write(w)
		ship.X += float64(in.Value.Move)
		flying := ship.Bullets[:0]
		for _, own := range ship.Bullets {
			b := own.Write(w)
			if b.Life--; b.Life > 0 {
				flying = append(flying, own)
			} else if victim := b.Target.Write(w); victim != nil && victim != ship {
				biota.Emit(w, Hit{ship.Player, victim.Player})
				if victim.Health--; victim.Health == 0 {
					b.Target.Destroy(w)
				}
			}
		}
		ship.Bullets = flying
		if in.Value.Fire {
			target := board.Ships[w.Rand().IntN(len(inputs))]
			ship.Bullets = append(ship.Bullets, biota.CreateOwned(w, Bullet{Target: target, Life: 2}))
			biota.Emit(w, Shot{ship.Player})
		}
	}
}

// changingInputs is a player who changes the controls every few ticks.
func changingInputs(seed uint64) func(player int, tick uint64) Pad {
	return func(player int, tick uint64) Pad {
		h := (seed<<32 + (tick+uint64(player))/5<<3 + uint64(player) + 1) * 0x9e3779b97f4a7c15
		h = (h ^ h>>29) * 0xbf58476d1ce4e5b9
		return Pad{Move: int8(h>>40%7) - 3, Fire: h>>50%4 == 0}
	}
}
