package save

import (
	"strings"

	"github.com/biota/biota/internal/savefile"
)

// Report says how a save differed from the world's schema. Each list is sorted,
// and names only what some value in the file needed.
type Report struct {
	Defaulted []string // fields and singletons that the file lacked: "Critter.Mana"
	Renamed   []string // types and fields: "Critter.HP to Health"
	Converted []string // fields of another type: "Critter.Health from int16 to int32"
	Migrated  []string // "Critter from version 1 to 3"
	Dropped   []string // types and fields whose data was left behind: "Critter.Luck"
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
	return strings.Join(lines, "\n")
}

func reportOf(c *savefile.Changes) Report {
	return Report{
		c.List(savefile.Defaulted), c.List(savefile.Renamed), c.List(savefile.Converted),
		c.List(savefile.Migrated), c.List(savefile.Dropped),
	}
}
