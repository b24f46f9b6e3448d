package values

import (
	"fmt"

	"github.com/biota/biota"

	"game/ai"
)

type Effect interface{ Apply() }

type Gear struct{ Charm Effect }

type Unit struct {
	Main    Effect
	Effects []Effect
	Notes   map[string]any
	Gear    *Gear
	Brain   ai.Brain
	Preview Effect `biota:"-"`
}

type Shield struct{}

func (Shield) Apply() {}

func Schema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Unit](s, "Unit")
	biota.RegisterValue[Shield](s, "Shield")
	biota.RegisterValue[string](s, "String")
	return s
}

// A menu is no part of the state.
type menu struct{ shown Effect }

func apply(e Effect) { e.Apply() }

func registered(u, other *Unit, m *menu) {
	u.Main = Shield{}
	u.Main = &Shield{}
	u.Main = nil
	u.Main = other.Effects[0]
	u.Notes["name"] = "Ada"
	u.Notes["label"] = fmt.Sprint(Poison{})
	u.Preview = Poison{}
	m.shown = Poison{}
	m.shown = u.Main
	apply(Poison{})
	var e Effect = Poison{}
	e.Apply()
	e = Shield{}
	u.Main = e
	if s, ok := m.shown.(Shield); ok {
		u.Main = s
	}
}
