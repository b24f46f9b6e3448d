package ptr_test

import (
	"errors"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/biota/biota/ptr"
)

type node struct {
	next ptr.Shared[*node]
	err  error
}

func (n *node) Close() error {
	if err := n.next.Close(); err != nil {
		return err
	}
	return n.err
}

func chain(length int, release func(*node)) (head ptr.Shared[*node]) {
	for range length {
		head = ptr.New(&node{next: head}, release)
	}
	return head
}

// smallStack makes the test crash if unwinding recurses through a whole chain.
func smallStack(t *testing.T) {
	old := debug.SetMaxStack(16 << 20)
	t.Cleanup(func() { debug.SetMaxStack(old) })
}

func TestChainOfAMillionUnwindsOnASmallStack(t *testing.T) {
	smallStack(t)
	freed := 0
	head := chain(1_000_000, func(n *node) { freed++; n.next.Release() })
	head.Release()
	equal(t, "releases", freed, 1_000_000)
}

func TestChainsUnwindOnTheirOwnGoroutines(t *testing.T) {
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			freed := 0
			head := chain(30_000, func(n *node) { freed++; n.next.Release() })
			head.Release()
			equal(t, "releases", freed, 30_000)
		})
	}
	wg.Wait()
}

func TestShallowReleasesNest(t *testing.T) {
	for range 200 {
		entered := 0
		head := chain(100, func(n *node) {
			entered++
			n.next.Release()
			if entered != 100 {
				t.Fatal("Release returned before the release function ran")
			}
		})
		head.Release()
	}
}

func TestDeepReleasesNest(t *testing.T) {
	const length = 50_000
	entered, early := 0, 0
	head := chain(length, func(n *node) {
		entered++
		n.next.Release()
		if entered != length {
			early++
		}
	})
	head.Release()
	equal(t, "Releases that returned before their release function ran", early, 0)
}

func TestGoexitCrossesALongChain(t *testing.T) {
	unwound, returned := 0, false
	head := chain(20_000, func(n *node) {
		defer func() { unwound++ }()
		if !n.next.Valid() {
			runtime.Goexit()
		}
		n.next.Release()
	})
	var wg sync.WaitGroup
	wg.Go(func() { head.Release(); returned = true })
	wg.Wait()
	equal(t, "Release returned", returned, false)
	equal(t, "links unwound", unwound, 20_000)
}

func TestPanicInALongChainStillFreesTheRest(t *testing.T) {
	freed := 0
	head := chain(50_000, func(n *node) {
		freed++
		fails := freed%500 == 0
		n.next.Release()
		if fails {
			panic("lost device")
		}
	})
	panics(t, head.Release, "lost device")
	equal(t, "releases", freed, 50_000)
}

func TestCloseErrorCrossesALongChain(t *testing.T) {
	full := errors.New("disk full")
	head := ptr.NewCloser(&node{err: full})
	for range 50_000 {
		head = ptr.NewCloser(&node{next: head})
	}
	equal(t, "Close", head.Close(), full)
}
