//go:build !js

package browsertest

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/biota/biota/play/web"
	"github.com/biota/biota/transport/relay"
)

const hoard = "./testdata/hoard"

// visit opens a URL, and returns the first group of each pattern in what the game prints, once all are there.
func visit(t *testing.T, browser context.Context, url string, patterns ...string) (found []string) {
	t.Helper()
	if url != "" {
		if err := chromedp.Do(browser, chromedp.Navigate("about:blank"), chromedp.Navigate(url)); err != nil {
			t.Fatal(err)
		}
	}
	for len(found) < len(patterns) {
		time.Sleep(100 * time.Millisecond)
		page, err := chromedp.Run(browser, chromedp.Evaluate[string](
			`document.getElementById("output").textContent + "exit=" + (document.body.dataset.exit ?? "")`))
		if m := regexp.MustCompile(patterns[len(found)]).FindStringSubmatch(page); m != nil {
			found = append(found, m[1])
		} else if err != nil || !strings.HasSuffix(page, "exit=") {
			t.Fatalf("%s is not on the page (%v):\n%s", patterns[len(found)], err, page)
		}
	}
	return found
}

func TestGameInAPage(t *testing.T) {
	if os.Getenv("BIOTA_BROWSER") == "" {
		t.Skip("it builds for the browser: set BIOTA_BROWSER=1")
	}
	browser, dir := Start(t, 6*time.Minute), t.TempDir()
	if err := (web.Site{Package: hoard}).Build(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	rooms, err := relay.New(relay.Config{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(web.Handler(dir, rooms))
	defer server.Close()

	t.Run("a quick save of 12 MB outlives the page", func(t *testing.T) {
		first := visit(t, browser, server.URL, `after: (tick=1 .*)\n`, `(no quick save yet)`, `exit=(0)`)
		second := visit(t, browser, server.URL, `before: (.*)\n`, `exit=(0)`)
		if second[0] != first[0] {
			t.Errorf("it saved %s, and loaded %s", first[0], second[0])
		}
	})
	t.Run("a page that hosts gives a link, which a desktop joins", func(t *testing.T) {
		link := visit(t, browser, server.URL+"/?host&ticks=60", `invite=(`+server.URL+`/#\w+)\n`)[0]
		out, err := exec.CommandContext(browser, "go", "run", hoard, "-ticks=60", "-join", link).Output()
		if last := visit(t, browser, "", `(tick=60 .*\n)`, `exit=(0)`)[0]; err != nil || !strings.HasSuffix(string(out), last) {
			t.Errorf("the page ends on %q, and the desktop on %q (%v)", last, out, err)
		}
	})
	t.Run("a link is -join", func(t *testing.T) {
		host := exec.CommandContext(browser, "go", "run", hoard, "-ticks=60", "-host", "-page", server.URL,
			"-relay", "ws://"+server.Listener.Addr().String()+"/relay")
		out, err := host.StdoutPipe()
		if err = errors.Join(err, host.Start()); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewReader(out)
		first, _ := lines.ReadString('\n')
		link := strings.TrimSpace(strings.TrimPrefix(first, "invite="))
		visit(t, browser, link[:len(link)-9], `(cut short)`, `exit=(2)`)
		last := visit(t, browser, strings.Replace(link, "#", "?ticks=60#", 1), `(tick=60 .*\n)`, `exit=(0)`)[0]
		if rest, _ := io.ReadAll(lines); host.Wait() != nil || !strings.HasSuffix(string(rest), last) {
			t.Errorf("the page ends on %q, and the desktop on %q", last, rest)
		}
	})
}
