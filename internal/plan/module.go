package plan

import (
	"runtime/debug"
	"strings"
	"sync"
)

// modules lists the paths of the program's modules, the main one first. A test's
// binary may know only that one.
var modules = sync.OnceValue(func() []string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return []string{""}
	}
	paths := []string{info.Main.Path}
	for _, dep := range info.Deps {
		paths = append(paths, dep.Path)
	}
	return paths
})

// moduleOf returns the module of a package. For one in no known module, it guesses from
// the path. That is enough, since only the wording of errors depends on it.
func moduleOf(pkg string) (module string) {
	pkg = strings.TrimSuffix(pkg, "_test")
	if pkg == "main" || pkg == "command-line-arguments" {
		return modules()[0]
	}
	for _, path := range modules() {
		if len(path) > len(module) && strings.HasPrefix(pkg+"/", path+"/") {
			module = path
		}
	}
	if module != "" {
		return module
	}
	parts := strings.Split(pkg, "/")
	if !strings.Contains(parts[0], ".") {
		return parts[0] // as in the standard library
	}
	return strings.Join(parts[:min(len(parts), 3)], "/")
}
