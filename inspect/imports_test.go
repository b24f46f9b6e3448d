//go:build !js

package inspect

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheInspectorCompilesNoNetcode(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	out, err := exec.Command("go", "list", "-deps", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, pkg := range []string{"biota/replica", "biota/rollback", "biota/transport"} {
		if strings.Contains(string(out), pkg) {
			t.Errorf("it compiles %s", pkg)
		}
	}
}
