package plan_test

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
)

func TestHashCachedUnderOneCatalogDoesNotHideItsDefsFromAnother(t *testing.T) {
	type def = biota.Def[int]
	schemaWithGem := func(catalog string) (*plan.Schema, def) {
		c, s := biota.NewCatalog[int](catalog), biota.NewSchema()
		gem := c.Add("gem", 1)
		biota.RegisterCatalog(s, c)
		w, err := biota.NewWorld(s)
		if err != nil {
			t.Fatal(err)
		}
		return bridge.Store(w).Schema(), gem
	}
	old, gem := schemaWithGem("Old")
	reloaded, _ := schemaWithGem("Reloaded")

	var list biota.List[def]
	var counts biota.Map[def, int]
	grid := biota.NewGrid[def](100, 100)
	list.Push(gem)
	counts.Set(gem, 1)
	grid.Set(7, 9, gem)
	for path, c := range map[string]plan.Container{
		"[0]":         {Type: plan.For[biota.List[def]](), At: unsafe.Pointer(&list)},
		`["gem"]`:     {Type: plan.For[biota.Map[def, int]](), At: unsafe.Pointer(&counts)},
		".Cells[7,9]": {Type: plan.For[biota.Grid[def]](), At: unsafe.Pointer(&grid)},
	} {
		if _, f := (&plan.Encoder{Schema: old}).AppendForChecksum(nil, c.Type, c.At); f != nil {
			t.Fatal(f)
		}
		_, f := (&plan.Encoder{Schema: reloaded}).AppendForChecksum(nil, c.Type, c.At)
		if f == nil || !strings.Contains(f.Error(), path+` holds "gem" of a catalog Old`) {
			t.Errorf("%s: got the fault %v", c.Type.Go, f)
		}
	}
}
