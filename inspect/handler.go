package inspect

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
)

//go:embed web
var assets embed.FS

// The system's own table of types is not used: on Windows it may call .js plain text.
var assetTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// With Trusted Types the browser refuses to parse any string as HTML, so text from
// objects stays text even if the page has a bug.
const contentPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

type route struct {
	method string
	serve  func(*request) error
}

var routes = map[string]route{
	"status":    {http.MethodGet, answer((*request).status)},
	"plots":     {http.MethodGet, answer((*request).charts)},
	"table":     {http.MethodGet, answer((*request).table)},
	"object":    {http.MethodGet, answer((*request).object)},
	"relations": {http.MethodGet, answer((*request).relations)},
	"changes":   {http.MethodGet, answer((*request).changes)},
	"cycles":    {http.MethodGet, answer((*request).cycles)},
	"pointers":  {http.MethodGet, answer((*request).pointers)},
	"save":      {http.MethodGet, (*request).download},
	"edit":      {http.MethodPost, (*request).edit},
	"pause":     {http.MethodPost, (*request).pause},
	"resume":    {http.MethodPost, (*request).resume},
	"step":      {http.MethodPost, (*request).play},
	"rewind":    {http.MethodPost, (*request).rewind},
	"redo":      {http.MethodPost, (*request).redo},
}

// answer sends what build returns as JSON, on the request's own goroutine.
func answer[T any](build func(*request) (T, error)) func(*request) error {
	return func(r *request) error {
		reply, err := build(r)
		if err != nil {
			return err
		}
		data, err := json.Marshal(reply)
		if err == nil {
			r.send("application/json", data)
		}
		return err
	}
}

func (r *request) send(contentType string, data []byte) {
	r.reply.Header().Set("Content-Type", contentType)
	_, _ = r.reply.Write(data) // a browser that has gone cannot be told so
}

// statusError is an error with its HTTP status.
type statusError struct {
	status int
	error
}

func errorWithStatus(status int, format string, args ...any) error {
	return statusError{status, fmt.Errorf(format, args...)}
}

// ServeHTTP serves the page at [Inspector.Path], under whatever prefix. It refuses
// a request without the token, from another origin or another machine, or for a
// foreign host.
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	if err := in.dispatch(w, r); err != nil {
		status := http.StatusInternalServerError
		if known, ok := errors.AsType[statusError](err); ok {
			status = known.status
		}
		if errors.Is(err, errNoPoll) {
			h.Set("Retry-After", "1") // which tells the page that the game is stopped, and not gone
		}
		http.Error(w, err.Error(), status)
	}
}

func (in *Inspector) dispatch(w http.ResponseWriter, r *http.Request) error {
	rest, err := in.access.admit(r)
	if err != nil {
		return err
	}
	name, isAPI := strings.CutPrefix(rest, "/api/")
	to, known := routes[name]
	if !isAPI || !known {
		to = route{http.MethodGet, func(r *request) error { return r.asset(rest) }}
	}
	if r.Method != to.method {
		w.Header().Set("Allow", to.method)
		return errorWithStatus(http.StatusMethodNotAllowed, "%s takes %s, not %s", rest, to.method, r.Method)
	}
	req, err := newRequest(in, w, r)
	if err != nil {
		return err
	}
	return to.serve(req)
}

func (r *request) asset(name string) error {
	switch name {
	case "":
		// http.Redirect would make this absolute, and lose a stripped prefix.
		r.reply.Header().Set("Location", r.access.token+"/")
		r.reply.WriteHeader(http.StatusTemporaryRedirect)
		return nil
	case "/":
		name = "/index.html"
	}
	data, err := assets.ReadFile("web" + name)
	if err != nil {
		return errorWithStatus(http.StatusNotFound, "the inspector has no page %q", name)
	}
	r.send(assetTypes[path.Ext(name)], data)
	return nil
}
