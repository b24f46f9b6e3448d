package inspect

import (
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestPageNeedsOnlyItsEmbeddedFiles(t *testing.T) {
	z := newZoo(t)
	reference := regexp.MustCompile(`(?:from |src=|href=|src: )"([^"]+)"`)
	seen := map[string]bool{}
	for todo := []string{""}; len(todo) > 0; todo = todo[1:] {
		reply := z.send(z.request(http.MethodGet, todo[0]))
		if reply.Code != http.StatusOK || reply.Header().Get("Content-Type") == "" {
			t.Fatalf("%q gave %d %s", todo[0], reply.Code, reply.Body)
		}
		if policy := reply.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'self'") {
			t.Errorf("%q has the policy %q", todo[0], policy)
		}
		for _, m := range reference.FindAllStringSubmatch(reply.Body.String(), -1) {
			if file := strings.TrimPrefix(m[1], "./"); !seen[file] {
				seen[file], todo = true, append(todo, file)
			}
		}
	}
	files, _ := fs.ReadDir(assets, "web")
	equal(t, "the files that the page uses", len(seen)+1, len(files))
}

func TestWrongPathOrMethodIsRefused(t *testing.T) {
	z := newZoo(t)
	for path, want := range map[string]int{"../guard.go": 404, "api/nothing": 404, "api/pause": 405, "api/edit": 405} {
		equal(t, path, z.send(z.request(http.MethodGet, path)).Code, want)
	}
	equal(t, "paused", z.paused, false)

	r := z.request(http.MethodGet, "")
	r.URL.Path = strings.TrimSuffix(r.URL.Path, "/")
	equal(t, "the path without its slash leads to", z.send(r).Header().Get("Location"), z.in.Path()[1:])
}
