package biota_test

import (
	"fmt"
	"strings"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func ExampleNewWorld() {
	type Door struct{ OnOpen func() }
	s := biota.NewSchema()
	biota.Register[Door](s, "Door")
	_, err := biota.NewWorld(s)
	fmt.Println(err)
	// Output:
	// biota: Door.OnOpen is a func(), which cannot be copied or saved: tag the field `biota:"-"`, or keep it in a service
}

func ExampleRegisterValue() {
	type Poison struct{ Ticks int }
	type Critter struct{ Effects []any }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	biota.RegisterValue[Poison](s, "Poison")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	r := biota.Create(w, Critter{Effects: []any{&Poison{Ticks: 3}}})
	w.Predict(func() { r.Write(w).Effects[0].(*Poison).Ticks = 0 })
	fmt.Println(r.Read(w).Effects[0])
	// Output: &{3}
}

func ExampleWas() {
	type Critter struct {
		Health int32 `biota:"was=HP"`
	}
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter", biota.Was("Monster"), biota.Dropped("Luck"))
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	old := `{"objects": [{"type": "Monster", "value": {"HP": 7, "Luck": 2}}]}`
	if _, err := save.Read(strings.NewReader(old), w); err != nil {
		panic(err)
	}
	for ref, c := range biota.All[Critter](w).Read() {
		fmt.Println(ref, c.Health)
	}
	// Output: Critter#0.1 7
}

func ExampleMigrate() {
	type Critter struct{ Health int32 }
	type critterV1 struct{ Hearts int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter", biota.Version(2),
		biota.Migrate(1, func(old critterV1) Critter { return Critter{Health: 4 * old.Hearts} }))
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	old := `{"versions": {"Critter": 1}, "objects": [{"type": "Critter", "value": {"Hearts": 3}}]}`
	if _, err := save.Read(strings.NewReader(old), w); err != nil {
		panic(err)
	}
	for _, c := range biota.All[Critter](w).Read() {
		fmt.Println(c.Health)
	}
	// Output: 12
}
