package save

import (
	"fmt"
	"slices"
	"strings"

	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/savejson"
)

// Report says how a save differed from the world's schema. Each list is sorted,
// and names only what some value in the file needed.
type Report struct {
	Defaulted []string // fields and singletons that the file lacked: "Critter.Mana"
	Renamed   []string // types, fields and catalog entries: "Critter.HP to Health"
	Converted []string // fields of another type: "Critter.Health from int16 to int32"
	Migrated  []string // "Critter from version 1 to 3"
	Dropped   []string // types, fields and catalog entries whose data was not loaded: "Critter.Luck"

	// Torn is how many bytes were dropped from a log's end: a batch of commits that a crash
	// cut off, or that is still being written.
	Torn int64
}

// String gives one change a line, and is empty if there were none.
func (r Report) String() string {
	var lines []string
	add := func(verb string, list []string) {
		for _, what := range list {
			lines = append(lines, verb+" "+what)
		}
	}
	add("defaulted", r.Defaulted)
	add("renamed", r.Renamed)
	add("converted", r.Converted)
	add("migrated", r.Migrated)
	add("dropped", r.Dropped)
	if r.Torn > 0 {
		lines = append(lines, fmt.Sprintf("dropped %d torn bytes from the log's end", r.Torn))
	}
	return strings.Join(lines, "\n")
}

func reportOf(c *savefile.Changes) Report {
	list := func(kind savefile.Change) []string {
		items := c.List(kind)
		for i, item := range items {
			items[i] = savejson.EscapeControls(item) // it may hold any key of a JSON file
		}
		slices.Sort(items)
		return items
	}
	return Report{list(savefile.Defaulted), list(savefile.Renamed), list(savefile.Converted), list(savefile.Migrated), list(savefile.Dropped), 0}
}
