//go:build !js

package transport_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// pion takes long to compile, and would add megabytes to a page.
func TestOnlyWhatNeedsPionCompilesIt(t *testing.T) {
	for target, packages := range map[string]string{"linux/amd64": "./relay ./ws ./udp ./simnet", "js/wasm": "./rtc"} {
		system, arch, _ := strings.Cut(target, "/")
		cmd := exec.Command("go", append([]string{"list", "-deps"}, strings.Fields(packages)...)...)
		cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+arch)
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "github.com/pion/") {
			t.Errorf("%s for %s: %v\n%s", packages, target, err, out)
		}
	}
}
