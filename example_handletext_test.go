package biota_test

import (
	"encoding/json"
	"fmt"

	"github.com/biota/biota"
)

func ExampleRef_MarshalText() {
	type Critter struct{ Health int32 }
	s := biota.NewSchema()
	biota.Register[Critter](s, "Critter")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	type Order struct{ Attack biota.Ref[Critter] }
	text, err := json.Marshal(Order{Attack: biota.Create(w, Critter{Health: 10})})
	if err != nil {
		panic(err)
	}
	var order Order
	if err := json.Unmarshal(text, &order); err != nil {
		panic(err)
	}
	fmt.Println(string(text), order.Attack.Read(w).Health)
	// Output: {"Attack":"1#0.1"} 10
}
