package ptr

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
)

// A release function that releases the next owner of a long chain would recurse
// until the stack overflows. Go has no goroutine-local storage to count the depth
// in, and a global counter would make all cores contend at every last release.
// So about one destruction in probeEvery measures its own stack. The first to
// find it deep opens a backlog for its goroutine; later ones join that and
// return, which lets the stack shrink. Sampling changes nothing on a stack of
// fewer than deepFrames frames.
const (
	probeEvery = 1024
	deepFrames = 2048
)

var backlogs sync.Map // goroutine ID to *[]*block

// destroy frees the value of a block that has lost its last owner.
func destroy(b *block) error {
	if rand.Uint32()%probeEvery == 0 && stackIsDeep() {
		return destroyDeep(b)
	}
	return b.content.destroy()
}

//go:noinline
func stackIsDeep() bool {
	var pc [1]uintptr
	return runtime.Callers(deepFrames, pc[:]) > 0
}

func destroyDeep(b *block) error {
	id := goroutineID()
	entry, open := backlogs.LoadOrStore(id, new([]*block))
	backlog := entry.(*[]*block)
	*backlog = append(*backlog, b)
	if open {
		return nil
	}
	defer backlogs.Delete(id)
	var errs []error
	drain(backlog, func(b *block) {
		if err := b.content.destroy(); err != nil {
			errs = append(errs, err)
		}
	})
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// goroutineID returns the "goroutine 7" that opens a stack trace.
func goroutineID() string {
	var buf [64]byte
	header := buf[:runtime.Stack(buf[:], false)]
	id, _, _ := bytes.Cut(header, []byte(" ["))
	return string(id)
}

// drain empties a queue into f, which may add to it. A panic in f does not keep
// the rest from being freed: the first goes on to the caller once the queue is
// empty, with its stack, and later ones are dropped.
func drain[E any](queue *[]E, f func(E)) {
	run := func() {
		for len(*queue) > 0 {
			e := (*queue)[0]
			*queue = (*queue)[1:]
			f(e)
		}
	}
	defer func() {
		for len(*queue) > 0 {
			func() {
				defer func() { _ = recover() }()
				run()
			}()
		}
	}()
	run()
}
