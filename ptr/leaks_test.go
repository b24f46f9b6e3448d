package ptr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/biota/biota/ptr"
)

// fakeTest records what CheckLeaks would fail a test with.
type fakeTest struct {
	cleanup func()
	failure string
}

func (*fakeTest) Helper()                             {}
func (f *fakeTest) Cleanup(cleanup func())            { f.cleanup = cleanup }
func (f *fakeTest) Errorf(format string, args ...any) { f.failure += fmt.Sprintf(format, args...) }

func leaksOf(test func()) string {
	var f fakeTest
	ptr.CheckLeaks(&f)
	test()
	f.cleanup()
	return f.failure
}

func TestLeakPrintsItsStack(t *testing.T) {
	ptr.CheckLeaks(t)
	earlier := loadLevel()
	defer earlier.Release()
	var leaked []ptr.Shared[sized]
	report := leaksOf(func() {
		for range 50 {
			s := loadLevel()
			leaked = append(leaked, openMenu(s))
			s.Release()
		}
	})
	contains(t, report, "never released: 50", "*ptr_test.texture", "openMenu", "track_test.go:11", "49 more")
	equal(t, "blames a released or earlier owner", strings.Contains(report, "loadLevel"), false)
	for i := range leaked {
		leaked[i].Release()
	}
}

func link(from, to ptr.Shared[*node]) { from.Get().next.Set(to) }

func TestLeakedCycleIsReported(t *testing.T) {
	var first *node
	report := leaksOf(func() {
		free := func(n *node) { n.next.Release() }
		a, b := chain(1, free), chain(1, free)
		first = a.Get()
		link(a, b)
		link(b, a)
		a.Release()
		b.Release()
	})
	contains(t, report, "never released: 2", "*ptr_test.node", "link", "*ptr_test.node", "link")
	first.next.Release()
	equal(t, "owners after the cycle is cut", len(ptr.Live()), 0)
}

func TestCleanTestPassesAndTrackingEnds(t *testing.T) {
	equal(t, "failure", leaksOf(func() { s := loadLevel(); s.Release() }), "")
	equal(t, "owners after the test", len(loadLevel().Owners()), 0)
}

// docs/ptr.md quotes this test.
func TestLevelFreesItsImages(t *testing.T) {
	ptr.CheckLeaks(t)
	images := ptr.NewCache(loadTexture, nil)
	defer images.Close()
	image, err := images.Get(64)
	if err != nil {
		t.Fatal(err)
	}
	image.Release()
}
