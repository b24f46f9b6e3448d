package ptr

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// A stack is kept as program counters, since few are ever printed.
type stack []uintptr

var ownPrefix = reflect.TypeFor[block]().PkgPath() + "."

func callers() stack {
	var pcs [48]uintptr
	return slices.Clone(pcs[:runtime.Callers(2, pcs[:])])
}

// String starts at the call that the user made into this package.
func (s stack) String() string {
	var frames []runtime.Frame
	for it, more := runtime.CallersFrames(s), len(s) > 0; more; {
		var f runtime.Frame
		f, more = it.Next()
		if !strings.HasPrefix(f.Function, "runtime.") {
			frames = append(frames, f)
		}
	}
	for len(frames) > 1 && strings.HasPrefix(frames[1].Function, ownPrefix) {
		frames = frames[1:]
	}
	var text strings.Builder
	for _, f := range frames {
		name := f.Function[strings.LastIndexByte(f.Function, '/')+1:]
		fmt.Fprintf(&text, "\t%s\n\t\t%s:%d\n", name, f.File, f.Line)
	}
	return text.String()
}
