package report

import (
	"strings"
	"testing"

	"github.com/biota/biota/internal/plan"
)

func TestEachLineNamesItsPlaceAndALongListIsCutShort(t *testing.T) {
	id := plan.MakeID(1, 4, 2)
	found := []difference[plan.ID]{{0, "Rand", "1", "2"}, {id, "Ship", "{}", "absent"}, {id, "Ship.Guns[1]", "3", "4"}, {id, "Ship(free slot)", "5", "6"}}
	want := `
	the world's Rand: was 1, is 2
	Ship#4.2: was {}, is absent
	Ship.Guns[1] in Ship#4.2: was 3, is 4
	Ship(free slot) in Ship#4.2: was 5, is 6`
	if got := Differences(found, "was", "is"); got != want {
		t.Errorf("got %s", got)
	}
	if got := Differences(make([]difference[plan.ID], 11), "was", "is"); !strings.HasSuffix(got, "and 3 more") || strings.Count(got, "\n") != 9 {
		t.Errorf("got %s", got)
	}
}
