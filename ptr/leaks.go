package ptr

import (
	"fmt"
	"strings"
)

// CheckLeaks turns tracking on for the rest of a test, and fails the test if an
// owner made from now on is unreleased at its end. The failure shows the stack of
// each such owner, those in a cycle too. t is a *testing.T, B or F.
//
// Call it first, so that it runs after the test's other cleanups. It sees the
// owners of all goroutines, so it is not for tests that call t.Parallel.
func CheckLeaks(t interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
}) {
	t.Helper()
	registry.mu.Lock()
	start := registry.serial
	registry.mu.Unlock()
	tracking.Add(2)
	t.Cleanup(func() {
		t.Helper()
		tracking.Add(-2)
		if left := describe(tokensSince(start)); len(left) > 0 {
			t.Errorf("%s", leakReport(left))
		}
	})
}

// leakReport prints each stack once, so that a leak in a loop stays readable.
func leakReport(owners []Owner) string {
	type site struct{ typeName, stack string }
	var firsts []Owner
	counts := map[site]int{}
	for _, o := range owners {
		at := site{o.Type, o.Stack}
		if counts[at]++; counts[at] == 1 {
			firsts = append(firsts, o)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "ptr: owners never released: %d. Release each, close each Cache, and break a cycle with a Weak.\n", len(owners))
	for _, o := range firsts {
		text.WriteString(o.String())
		if more := counts[site{o.Type, o.Stack}] - 1; more > 0 {
			fmt.Fprintf(&text, "\tand %d more made there\n", more)
		}
	}
	return text.String()
}
