//go:build linux

package ws

import (
	"fmt"
	"io"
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

// All that needs a real browser shares one page, since building it is most of the cost.
func TestInABrowser(t *testing.T) {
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
	_, strictURL := serve(t, relay.Config{Origins: []string{"127.0.0.1"}})
	deaf := newProxy(t, strictURL)
	deaf.ignoreNext()
	reports := make(chan string, 8)
	browse(t, chromium, servePage(t, proxy.url, deaf.url, reports))

	nextReport := func(t *testing.T) {
		select {
		case report := <-reports:
			if t.Log(report); !strings.HasPrefix(report, "ok") {
				t.Fail()
			}
		case <-time.After(3 * time.Minute):
			t.Fatal("the page did not report")
		}
	}
	t.Run("deep values work", nextReport)
	t.Run("long work gives the page turns", nextReport)
	t.Run("plays through the relay", func(t *testing.T) { playWithPage(t, r, proxy, native) })
	t.Run("gets past an unanswered handshake, from a listed host", nextReport)
}

func playWithPage(t *testing.T, r *relay.Relay, proxy *proxy, native *Conn) {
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
func servePage(t *testing.T, relayURL, deafURL string, reports chan<- string) string {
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
		if req.Method == http.MethodPost {
			report, _ := io.ReadAll(req.Body)
			reports <- string(report)
			return
		}
		if file, ok := files[req.URL.Path]; ok {
			http.ServeFile(w, req, file)
			return
		}
		fmt.Fprintf(w, `<!doctype html><script src="exec.js"></script><script>
			var relay = %q, deafRelay = %q, go = new Go();
			var sockets = 0;
			WebSocket = class extends WebSocket { constructor(url) { super(url); sockets++; } };
			function report(text) { return fetch("report", {method: "POST", body: text}); }
			onerror = onunhandledrejection = e => report("the page died: " + (e.reason || e));
			WebAssembly.instantiateStreaming(fetch("page.wasm"), go.importObject).then(r => go.run(r.instance));
			</script>`, relayURL, deafURL)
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
