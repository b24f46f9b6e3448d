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
	thread, onOtherThread := syscall.Gettid(), 0
	head := chain(5_000, func(n *node) {
		runtime.Gosched()
		if syscall.Gettid() != thread {
			onOtherThread++
		}
		n.next.Release()
	})
	head.Release()
	equal(t, "releases on another thread", onOtherThread, 0)
}
