//go:build !js

package inspecttest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var shots = flag.String("shots", "", "write a screenshot of each view to this `folder`")

// patience is generous, since a failure is the only time that it is used up.
const patience = 20 * time.Second

// page is a browser tab, used as a person would: by the mouse and the keys.
type page struct {
	t   *testing.T
	ctx context.Context
}

// open loads a URL. An error in the page's scripts or an alert then fails the test.
func open(t *testing.T, tab context.Context, url string) page {
	t.Helper()
	p := page{t, tab}
	p.do(chromedp.Navigate("about:blank"), chromedp.EmulateViewport(1440, 860), chromedp.Navigate(url))
	eval[bool](p, `
		window.faults = [];
		window.alert = (text) => faults.push("alert: " + text);
		addEventListener("error", (e) => faults.push(e.message));
		addEventListener("unhandledrejection", (e) => faults.push(e.reason.stack));
		addEventListener("securitypolicyviolation", (e) => faults.push(e.violatedDirective));
		true`)
	t.Cleanup(func() {
		if faults := eval[string](p, `(window.faults ?? []).join("\n")`); faults != "" {
			t.Errorf("the page had faults:\n%s", faults)
		}
	})
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func eval[T any](p page, script string) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return result
}

func (p page) until(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !eval[bool](p, "Boolean("+condition+")"); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("this never held: %s\nThe page says:\n%.3000s", condition, eval[string](p, "document.body.innerText"))
		}
	}
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// text waits for an element, and returns its text.
func (p page) text(selector string) string {
	p.t.Helper()
	p.until(element(selector))
	return eval[string](p, element(selector)+`?.textContent ?? ""`)
}

// shows waits until an element holds some text.
func (p page) shows(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("%s?.textContent.includes(%q)", element(selector), text))
}

// clickAt clicks an element a share of the way along it. An answer from the game may move the
// element just before the mouse lands. That click is then kept from the page, and tried again.
func (p page) clickAt(selector string, share float64) {
	p.t.Helper()
	for range 5 {
		p.until(element(selector + ":not(:disabled)"))
		at := eval[[2]float64](p, fmt.Sprintf(`{
			const el = %s;
			window.missed = false;
			window.addEventListener("click", window.watchClick = (event) => {
				if (window.missed = el.isConnected && !el.contains(event.target)) {
					event.stopPropagation();
					event.preventDefault();
				}
			}, {capture: true, once: true});
			el.scrollIntoView({block: "nearest", inline: "nearest"});
			const box = el.getBoundingClientRect();
			[box.x + %g * box.width, box.y + box.height / 2]
		}`, element(selector), share))
		p.do(chromedp.MouseClickXY(at[0], at[1]))
		if !eval[bool](p, `window.removeEventListener("click", window.watchClick, true); Boolean(window.missed)`) {
			return
		}
	}
	p.t.Fatalf("no click lands on %s", selector)
}

func (p page) click(selector string) {
	p.t.Helper()
	p.clickAt(selector, 0.5)
}

// press sends each key with its character, as a keyboard does. chromedp.KeyEvent sends
// them apart, and so types even a key that the page has taken.
func (p page) press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event); err != nil {
				p.t.Fatal(err)
			}
		}
	}
}

// pressKey sends a key that has no character, such as [kb.Home].
func (p page) pressKey(key string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(key))
}

func (p page) pause() {
	p.t.Helper()
	p.click("#pause")
	p.shows("#state", "Paused")
}

func (p page) search(typeName, query string) {
	p.t.Helper()
	p.click(fmt.Sprintf("#sidebar [data-type=%q]", typeName))
	p.shows("#view h1", typeName)
	p.press("/" + query + kb.Enter)
	// Each key asks again, and the rows of a half-typed query may yet go.
	p.until(fmt.Sprintf("%s?.dataset.query === %q", element("#view .body"), query))
}

// field selects the row of the chosen object's field whose path has an ending.
func field(path string) string { return fmt.Sprintf("#fields .field[data-path$=%q]", path) }

func (p page) edit(path, text string) {
	p.t.Helper()
	p.click(field(path) + " .editable")
	p.until(`document.activeElement.id === "editor"`)
	p.press(text + kb.Enter)
}

func (p page) showsTick(tick uint64) {
	p.t.Helper()
	p.until(fmt.Sprintf(`%s?.textContent.replaceAll(",", "") === "%d"`, element("#tick"), tick))
}

// shoot checks that a view fits the window, and with -shots saves it in both themes.
func (p page) shoot(name string) {
	p.t.Helper()
	p.until(`document.documentElement.scrollWidth <= innerWidth && document.documentElement.scrollHeight <= innerHeight`)
	if *shots == "" {
		return
	}
	time.Sleep(time.Second)
	for theme := range strings.FieldsSeq("dark light") {
		eval[string](p, fmt.Sprintf("document.documentElement.style.colorScheme = %q", theme))
		png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		if err == nil {
			err = os.WriteFile(filepath.Join(*shots, name+"-"+theme+".png"), png, 0o644)
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
}
