package ptr_test

import (
	"runtime"
	"syscall"
	"testing"
)

// A graphics library frees its textures on one thread only.
func TestLongChainStaysOnALockedThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread, strays := syscall.Gettid(), 0
	head := chain(5_000, func(n *node) {
		runtime.Gosched()
		if syscall.Gettid() != thread {
			strays++
		}
		n.next.Release()
	})
	head.Release()
	equal(t, "releases on another thread", strays, 0)
}
