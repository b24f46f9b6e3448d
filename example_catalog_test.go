package biota_test

import (
	"bytes"
	"fmt"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func ExampleCatalog() {
	type ItemDef struct{ Damage int }
	items := biota.NewCatalog[ItemDef]("Items")
	sword := items.Add("sword", ItemDef{Damage: 5})
	items.Add("axe", ItemDef{Damage: 7})

	type Item struct {
		Kind biota.Def[ItemDef]
		Wear int
	}
	s := biota.NewSchema()
	biota.RegisterCatalog(s, items)
	biota.Register[Item](s, "Item")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	item := biota.Create(w, Item{Kind: sword}).Read(w)
	fmt.Println(item.Kind, item.Kind == sword, item.Kind.Get().Damage)
	for def := range items.All() {
		fmt.Println(def.Name())
	}
	// Output:
	// sword true 5
	// axe
	// sword
}

func ExampleCatalog_Alias() {
	type ItemDef struct{ Damage int }
	items := biota.NewCatalog[ItemDef]("Items")
	sword := items.Add("sword", ItemDef{Damage: 5})
	items.Alias("blade", sword)               // renamed
	items.Alias("wand", biota.Def[ItemDef]{}) // removed

	type Chest struct{ Items []biota.Def[ItemDef] }
	s := biota.NewSchema()
	biota.RegisterCatalog(s, items)
	biota.RegisterSingleton[Chest](s, "Chest")
	w, err := biota.NewWorld(s)
	if err != nil {
		panic(err)
	}

	old := `{"objects": [{"type": "Chest", "value": {"Items": ["blade", "wand"]}}]}`
	report, err := save.Read(bytes.NewBufferString(old), w)
	if err != nil {
		panic(err)
	}
	fmt.Println(biota.Singleton[Chest](w).Read(w).Items)
	fmt.Println(report)
	// Output:
	// [sword nil]
	// renamed Items["blade"] to "sword"
	// dropped Items["wand"]
}

func ExampleDef_Get() {
	type Stage struct{ Next biota.Def[Stage] }
	stages := biota.NewCatalog[Stage]("Stages")
	egg := stages.Add("egg", Stage{})
	hen := stages.Add("hen", Stage{Next: egg})
	egg.Get().Next = hen // allowed until a world uses the catalog

	fmt.Println(egg.Get().Next, hen.Get().Next)
	// Output: hen egg
}

func ExampleNamesOnly() {
	type Sound struct{ Play chan<- []byte }
	sounds := biota.NewCatalog[Sound]("Sounds", biota.NamesOnly())
	hum := sounds.Add("hum", Sound{})

	type Engine struct{ Sound biota.Def[Sound] }
	s := biota.NewSchema()
	biota.RegisterCatalog(s, sounds)
	biota.Register[Engine](s, "Engine")
	_, err := biota.NewWorld(s)

	hum.Get().Play = make(chan []byte) // loaded later, and never on a server
	fmt.Println(err)
	// Output: <nil>
}
