package plan_test

import (
	"testing"

	"github.com/biota/biota/internal/plan"
)

// allKinds is in the order of their numbers.
var allKinds = []plan.Kind{
	plan.Refused, plan.Bool, plan.Int, plan.Uint, plan.Float, plan.Complex, plan.Fixed, plan.String,
	plan.Time, plan.Handle, plan.Array, plan.Struct, plan.Slice, plan.Map, plan.Pointer, plan.Interface,
	plan.Def, plan.Grid, plan.List, plan.SortedMap,
}

// Replays hold hashes of these numbers. Add to the lists, and never reorder them.
func TestKindsAndRolesKeepTheirNumbers(t *testing.T) {
	for want, kind := range allKinds {
		if int(kind) != want {
			t.Errorf("kind %d is now %d, which changes the fingerprint in every replay", want, kind)
		}
	}
	for want, role := range []plan.Role{plan.Object, plan.Singleton, plan.Value} {
		if int(role) != want {
			t.Errorf("role %d is now %d, which changes the fingerprint in every replay", want, role)
		}
	}
}
