package ptr

import (
	"iter"
	"math/rand/v2"
	"runtime"
)

// A release function that releases the next owner of a long chain would recurse
// until the stack overflows, so a deep chain carries on in a fresh stack. Go has
// no goroutine-local storage to count the depth in, and a global counter would
// make all cores contend at every last release. So about one destruction in
// probeEvery measures its own stack. Which one does changes no order or result.
const (
	probeEvery = 256
	deepFrames = 1024
)

func needsNewStack() bool { return rand.Uint32()%probeEvery == 0 && stackIsDeep() }

//go:noinline
func stackIsDeep() bool {
	var pc [1]uintptr
	return runtime.Callers(deepFrames, pc[:]) > 0
}

// destroyOnNewStack uses a coroutine since, unlike a go statement, that keeps a
// locked thread and hands a panic or a Goexit back to the caller.
//
//go:noinline
func destroyOnNewStack(b *block) (err error) {
	run, _ := iter.Pull(func(func(struct{}) bool) { err = b.content.destroy() })
	run() // nothing is yielded, so there is nothing left to stop
	return err
}
