package biota_test

import (
	"fmt"

	"github.com/biota/biota"
)

type Damageable interface{ Damage(points int32) }

type Turret struct{ Health int32 }

func (t *Turret) Damage(points int32) { t.Health -= points }

func ExampleAs() {
	s := biota.NewSchema()
	biota.Register[Turret](s, "Turret")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	turret := biota.Create(w, Turret{Health: 10})
	target, ok := biota.As[Damageable](w, turret.ID())
	target.Write(w).Damage(3)
	fmt.Println(ok, turret.Read(w).Health)
	// Output: true 7
}
