package inspect

import (
	"net/http"
	"testing"

	"github.com/biota/biota"
)

// An edit that panicked would end the game, and any other request answers 500.
func TestOddRequestIsAnsweredOrRefusedWithoutAPanic(t *testing.T) {
	beasts := newZoo(t)
	beasts.add(Beast{})
	beasts.churn()
	mines := newMines(t, biota.Checked())
	mines.addMine(20, 300)
	biota.Create(mines.w, Mine{})
	mines.tick(func() {})

	endings := []string{"", ".", "[", "[]", "[0]", "[0,0]", "[0,99999999999999999999]", "[0].", "[0][0]", `["`, `[""]`, "[{", "[{nil, nil, {0, 0}}]", "[nil]", ".Cells", ".Cells[0,0].Ore", ".X"}
	for _, c := range []struct {
		z        *zoo
		typeName string
		fields   []string
	}{
		{beasts, "Beast", []string{"", ".Body", ".Born", ".Target", ".Kids", ".Bag", ".Grudge", ".Brain", ".Next", ".Cache"}},
		{mines, "Mine", []string{".Tiles", ".Shifts", ".Notes", ".Claims", ".Prices"}},
	} {
		try := func(api string, form ...string) {
			if reply := c.z.call(api, form...); reply.Code >= http.StatusInternalServerError {
				t.Errorf("%s %q gave %d %.200s", api, form, reply.Code, reply.Body)
			}
		}
		for _, field := range c.fields {
			for _, ending := range endings {
				path := field + ending
				try("table", "type", c.typeName, "sort", path)
				for _, test := range []string{"<1e999", "={}", "!=nil", ":0"} {
					try("table", "type", c.typeName, "q", path+test)
				}
				for _, id := range []string{c.typeName + "#0.1", c.typeName + "#1.1"} {
					try("object", "id", id, "open", field, "open", path, "in", field, "seek", ending, "in", field+".Cells", "seek", ending, "from", "1"+field)
					try("edit", "id", id, "path", path, "text", "nil")
				}
			}
		}
		for _, id := range []string{"#0.0", "#99999.1", "#4294967295.1", "#0.999999"} {
			for _, api := range []string{"object", "relations", "edit"} {
				try(api, "id", c.typeName+id)
			}
		}
	}
}
