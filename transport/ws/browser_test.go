//go:build linux

package ws

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	tt "github.com/biota/biota/transport/internal/transporttest"
	"github.com/biota/biota/transport/relay"
)

func TestABrowserPlaysThroughTheRelay(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	}
	if err != nil || testing.Short() {
		t.Skip("needs chromium, and no -short")
	}
	t.Parallel()
	r, url := serve(t, relay.Config{Members: 2, Timeout: time.Hour})
	proxy := newProxy(t, url)
	native := join(t, Config{URL: url, Room: "room", Name: "native", Key: "secret"})
	browse(t, chromium, servePage(t, proxy.url))
	ask := func(request, reply string) {
		t.Helper()
		tt.Send(t, native, "page", request)
		tt.Expect(t, native, "page", reply)
	}

	tt.Eventually(t, "the page joins", func() bool { return r.Stats().Members == 2 })
	full := strings.Repeat("\x00\xff", 600)
	ask(full, full)
	ask("dial the wrong server", "true")
	ask("bring a guest", `ws: room "room" at `+proxy.url+": the room is at its limit of 2 members")

	refused := r.Stats().Refused
	proxy.freeze()
	tt.Eventually(t, "the page replaces its dead connection", func() bool { return r.Stats().Refused > refused })
	ask("leave", "joins: 2")
	tt.Eventually(t, "the page leaves", func() bool { return r.Stats().Members == 1 })
}

// servePage serves testdata/page from an origin other than the relay's.
func servePage(t *testing.T, relayURL string) string {
	wasm := filepath.Join(t.TempDir(), "page.wasm")
	build := exec.Command("go", "build", "-o", wasm, "./testdata/page")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"/page.wasm": wasm, "/exec.js": filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if file, ok := files[req.URL.Path]; ok {
			http.ServeFile(w, req, file)
			return
		}
		fmt.Fprintf(w, `<!doctype html><script src="exec.js"></script><script>
			var relay = %q, go = new Go();
			WebAssembly.instantiateStreaming(fetch("page.wasm"), go.importObject).then(r => go.run(r.instance));
			</script>`, relayURL)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func browse(t *testing.T, chromium, url string) {
	var console strings.Builder
	cmd := exec.Command(chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--enable-logging=stderr", "--user-data-dir="+t.TempDir(), url)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Stderr = &console
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		if t.Failed() {
			t.Log(console.String())
		}
	})
}
