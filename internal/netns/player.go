//go:build linux

package netns

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BuildPlayer builds ./testdata/player, and returns a folder that holds it as "player", and as a
// page for [OpenPage]. Call it outside the sandbox.
func BuildPlayer(t testing.TB) string {
	dir := t.TempDir()
	Shell(t, fmt.Sprintf(`dir=%q
		go build -ldflags='-s -w' -o "$dir/player" ./testdata/player
		GOOS=js GOARCH=wasm go build -ldflags='-s -w' -o "$dir/player.wasm" ./testdata/player
		cp "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$dir"`, dir))
	const page = `<!doctype html><script src="wasm_exec.js"></script><script>
		const go = new Go();
		go.argv = ["player", location.host, ...location.hash.slice(1).split(",")];
		WebAssembly.instantiateStreaming(fetch("player.wasm"), go.importObject).then(r => go.run(r.instance));
		</script>`
	if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte(page), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

// ServerName leads to [ServerIP] in a page that [OpenPage] opens.
const ServerName = "game.test"

// OpenPage has Chromium on a host open the page at [ServerIP], until the test ends. The player's
// arguments are that address and args.
func OpenPage(t testing.TB, host string, args ...string) {
	profile, err := os.MkdirTemp("", "profile") // removed from outside, once Chromium cannot write to it
	if err != nil {
		t.Fatal(err)
	}
	chromium, _ := exec.LookPath("chromium")
	// In the sandbox the test is root, as which Chromium will not start its own.
	StartOn(t, host, []string{"TMPDIR=/run"}, chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-sandbox",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
		"--disable-features=WebRtcHideLocalIpsWithMdns", "--host-resolver-rules=MAP "+ServerName+"* "+ServerIP+", MAP * ~NOTFOUND, EXCLUDE "+ServerIP,
		"--enable-logging=stderr", "--user-data-dir="+profile, "http://"+ServerIP+"/#"+strings.Join(args, ","))
}
