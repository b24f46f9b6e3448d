package ptr_test

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/biota/biota/ptr"
)

func TestSharedPointerIsTwoWords(t *testing.T) {
	want := 2 * unsafe.Sizeof(uintptr(0))
	equal(t, "size of Shared", unsafe.Sizeof(ptr.Shared[*texture]{}), want)
	equal(t, "size of NonNil", unsafe.Sizeof(ptr.NonNil[*texture]{}), want)
}

func TestFastPathsInline(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("atomic adds are calls on " + runtime.GOARCH)
	}
	if _, err := exec.LookPath("go"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("go is not installed")
	}
	out, err := exec.Command("go", "build", "-gcflags=-m", "./testdata/inline").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for line, calls := range map[string][]string{
		"6": {"].Get", "handle.checkWith", "handle.gone"},
		"7": {"].Get", "handle.checkWith", "handle.gone"},
		"8": {"].Clone", "handle.cloneLocal", "handle.cloneAtomic"},
		"9": {").Release", "handle.releaseLocal", "handle.releaseAtomic"},
	} {
		var inlined strings.Builder
		for l := range strings.Lines(string(out)) {
			if strings.Contains(l, "inline.go:"+line+":") && strings.Contains(l, "inlining call") {
				inlined.WriteString(l)
			}
		}
		contains(t, inlined.String(), calls...)
	}
}

type extent struct{ w, h, d int }

func (e extent) Width() int { return e.w }

func TestAllocations(t *testing.T) {
	x, v, f, buffer := new(texture), new(voice), new(file), make([]byte, 8)
	shared, local, counted := ptr.New(x, nil), ptr.NewLocal(x, nil), ptr.New(new(voice), nil)
	weak, weakLocal := shared.Weak(), local.Weak()
	weakView := ptr.MustCast[sized](ptr.New(extent{1, 2, 3}, nil)).Weak()
	pool := ptr.NewPool(1, func() []byte { return buffer }, nil, nil)
	cache := ptr.NewCache(func(string) (*texture, error) { return x, nil }, nil)
	for _, c := range []struct {
		name string
		want float64
		run  func()
	}{
		{"New of a pointer", 1, func() { s := ptr.New(x, (*texture).free); s.Release() }},
		{"New of a slice", 1, func() { s := ptr.New(buffer, nil); s.Release() }},
		{"New of a large array", 1, func() { s := ptr.New([4096]byte{1}, nil); s.Release() }},
		{"New of an interface", 1, func() { s := ptr.New[io.Closer](f, nil); s.Release() }},
		{"New of a Counted", 1, func() { s := ptr.New(v, nil); s.Release() }},
		{"NewLocal", 1, func() { s := ptr.NewLocal(x, nil); s.Release() }},
		{"NewCloser", 1, func() { s := ptr.NewCloser(f); s.Release() }},
		{"Clone", 0, func() { s := shared.Clone(); s.Release() }},
		{"local Clone", 0, func() { s := local.Clone(); s.Release() }},
		{"Weak", 0, func() { shared.Weak() }},
		{"Pin", 0, func() { s := must(weak.Pin()); s.Release() }},
		{"local Pin", 0, func() { s := must(weakLocal.Pin()); s.Release() }},
		{"Pin of a cast", 0, func() { s := must(weakView.Pin()); s.Release() }},
		{"Cast", 0, func() { s := ptr.MustCast[sized](shared); s.Weak(); s.Release() }},
		{"NonNil", 0, func() { n := must(shared.NonNil()); n.Release() }},
		{"From", 0, func() { n := must(ptr.From(counted.Get())); n.Release() }},
		{"Retain", 0, func() { counted.Get().Retain(); counted.Get().Release() }},
		{"Pool.Get", 0, func() { s := must(pool.Get()); s.Release() }},
		{"Cache.Get", 0, func() { s, _ := cache.Get("ship"); s.Release() }},
	} {
		equal(t, "allocations in "+c.name, testing.AllocsPerRun(100, c.run), c.want)
	}
}
