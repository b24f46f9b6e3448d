// Package docs tests that the manual keeps up with the code.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// pages returns the text of the README and of each page, by path.
func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// lines returns the lines that are not blank, with their spacing levelled.
func lines(text string) (all []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	return all
}

// missing returns the first line of a block that is not where it should be in
// source. A line of "// ..." skips ahead.
func missing(block, source []string) string {
	for len(block) > 0 {
		end := slices.Index(append(block, "// ..."), "// ...")
		part, best := block[:end], 0
		for start := 0; best < len(part) && start < len(source); start++ {
			n := 0
			for n < len(part) && start+n < len(source) && source[start+n] == part[n] {
				n++
			}
			if best = max(best, n); n == len(part) {
				source = source[start+n:]
			}
		}
		if best < len(part) {
			return part[best]
		}
		block = block[min(end+1, len(block)):]
	}
	return ""
}

func TestGoBlocksComeFromCodeThatIsCompiled(t *testing.T) {
	block := regexp.MustCompile("(?s)(?:<!-- code: (\\S+) -->\\s*)?```go\n(.*?)```")
	for page, text := range pages(t) {
		for _, m := range block.FindAllStringSubmatch(text, -1) {
			source, err := os.ReadFile(filepath.Join("..", m[1]))
			if err != nil {
				t.Errorf("%s: the block that starts with %q needs <!-- code: FILE --> before it: %v", page, lines(m[2])[0], err)
			} else if line := missing(lines(m[2]), lines(string(source))); line != "" {
				t.Errorf("%s: %q is not at that place in %s", page, line, m[1])
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`), regexp.MustCompile(`[^\w -]`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for page, text := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			path := page
			if m[1] != "" {
				path = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			target, _ := os.ReadFile(path) // a folder has no anchors
			if m[2] != "" && !slices.ContainsFunc(lines(string(target)), func(line string) bool {
				title := notInAnchor.ReplaceAllString(strings.TrimLeft(line, "# "), "")
				return line[0] == '#' && "#"+strings.ReplaceAll(strings.ToLower(title), " ", "-") == m[2]
			}) {
				t.Errorf("%s: %s has no heading for %s", page, path, m[2])
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	all := pages(t)
	for page := range all {
		if page != "../README.md" && !strings.Contains(all["../README.md"], "(docs/"+page+")") {
			t.Errorf("the README does not link to docs/%s", page)
		}
	}
}
