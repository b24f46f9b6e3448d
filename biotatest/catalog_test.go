package biotatest_test

import (
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/biotatest"
	"github.com/biota/biota/sim"
)

type toolDef = biota.Def[string]

// toolGame's Step keeps the last input, after passing it through choose.
func toolGame(choose func(toolDef) toolDef) (sim.Game[toolDef], *biota.Catalog[string]) {
	type Hand struct{ Tool toolDef }
	tools, schema := biota.NewCatalog[string]("Tools"), biota.NewSchema()
	tools.Add("pick", "")
	tools.Add("spade", "")
	biota.RegisterCatalog(schema, tools)
	biota.RegisterSingleton[Hand](schema, "Hand")
	return sim.Game[toolDef]{Schema: schema, Step: func(w *biota.World, inputs []sim.Input[toolDef]) {
		biota.Singleton[Hand](w).Write(w).Tool = choose(inputs[0].Value)
	}}, tools
}

func TestRandomInputsReachEveryEntryAndNil(t *testing.T) {
	seen := map[toolDef]bool{}
	game, tools := toolGame(func(d toolDef) toolDef { seen[d] = true; return d })
	biotatest.SyncTest(t, game, biotatest.Ticks(200))
	for d := range tools.All() {
		if !seen[d] || !seen[toolDef{}] || len(seen) != 3 {
			t.Errorf("the inputs were %v", seen)
		}
	}
}

func TestSyncTestNamesTheDefsThatDiffer(t *testing.T) {
	var calls int
	var tools *biota.Catalog[string]
	game, tools := toolGame(func(toolDef) toolDef {
		calls++
		d, _ := tools.Find([]string{"pick", "spade"}[calls%2])
		return d
	})
	wantError(t, biotatest.Sync(game), "Hand.Tool", `"pick"`, `"spade"`)

	game.Schema = biota.NewSchema()
	wantError(t, biotatest.Sync(game), "the input", "RegisterCatalog")
}
