// Package web builds a game for the browser, and serves it beside a relay. The parameters of
// the page's URL are the game's flags: /?players=2&mute is -players=2 -mute. Those after
// a # count too, and never reach the server. /?host opens a lobby at the site's relay, and its
// invite is a link to the page.
package web

import (
	"context"
	_ "embed" // for the page
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	//go:embed index.html
	usualPage []byte
	//go:embed biota.js
	loader []byte
)

// Site is a game's web site. Only Package is needed.
type Site struct {
	// Package is the game's main package, as the go command names it.
	Package string

	// Page replaces the usual index.html. It needs an element with the id "output", for what
	// the game prints, and then the scripts wasm_exec.js and biota.js.
	Page []byte

	// Links returns what [Main] prints once it serves at an address such as 127.0.0.1:8080.
	Links func(addr string) string
}

// Build writes to dir, which it makes if need be, all that a web server needs: the page,
// the game, and the scripts that run it. It runs the go command.
func (s Site) Build(ctx context.Context, dir string) error {
	if s.Package == "" {
		return errors.New("web: the site has no game: set Site.Package to its main package")
	}
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("the browser build needs the go command: %w", err)
	}
	runner, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "game.wasm"), s.Package)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s for the browser: %w\n%s", s.Package, err, out)
	}
	if s.Page == nil {
		s.Page = usualPage
	}
	for name, data := range map[string][]byte{"wasm_exec.js": runner, "biota.js": loader, "index.html": s.Page} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Handler serves what [Site.Build] wrote to dir, and relay at /relay, which is where the
// page looks for one unless its URL names another.
func Handler(dir string, relay http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.Handle("/relay", relay)
	mux.Handle("/relay/", relay)
	return mux
}
