package ptr_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/biota/biota/ptr"
)

type Image struct{ Name string }

func (i *Image) String() string { return i.Name }
func (i *Image) Free()          { fmt.Println("freed", i.Name) }

func LoadImage(name string) (*Image, error) {
	fmt.Println("loaded", name)
	return &Image{name}, nil
}

func ExampleNew() {
	level := ptr.New(&Image{"ship.png"}, (*Image).Free)
	menu := level.Clone() // a second owner
	level.Release()
	fmt.Println(menu.Get().Name, menu.Count())
	menu.Release() // the last owner: Free runs here
	// Output:
	// ship.png 1
	// freed ship.png
}

func ExampleShared_Set() {
	var background ptr.Shared[*Image]
	defer background.Release()
	for _, name := range []string{"day.png", "night.png"} {
		next := ptr.New(&Image{name}, (*Image).Free)
		background.Set(next)
		next.Release()
		fmt.Println("showing", background.Get())
	}
	// Output:
	// showing day.png
	// freed day.png
	// showing night.png
	// freed night.png
}

func ExampleShared_NonNil() {
	draw := func(image ptr.NonNil[*Image]) { fmt.Println("drew", image.Get()) }
	s := ptr.New(&Image{"ship.png"}, nil)
	defer s.Release()
	if image, ok := s.NonNil(); ok {
		defer image.Release()
		draw(image)
	}
	// Output: drew ship.png
}

func ExampleWeak_Pin() {
	image := ptr.New(&Image{"ship.png"}, (*Image).Free)
	weak := image.Weak()
	if pinned, ok := weak.Pin(); ok {
		fmt.Println("drew", pinned.Get())
		pinned.Release()
	}
	image.Release()
	fmt.Println(weak.Expired())
	// Output:
	// drew ship.png
	// freed ship.png
	// true
}

func ExampleNewCloser() {
	writer := ptr.NewCloser(&file{err: errors.New("disk full")})
	logger := writer.Clone()
	fmt.Println(writer.Close())
	fmt.Println(logger.Close())
	// Output:
	// <nil>
	// disk full
}

func ExampleCast() {
	buffer := ptr.New(bytes.NewBufferString("hello"), nil)
	defer buffer.Release()
	view := ptr.MustCast[fmt.Stringer](buffer) // read-only, on the same count
	defer view.Release()
	if writer, ok := ptr.Cast[io.Writer](view); ok {
		fmt.Fprint(writer.Get(), ", world")
		writer.Release()
	}
	fmt.Println(view.Get(), ptr.Same(buffer, view))
	// Output: hello, world true
}

type Sound struct {
	ptr.Counted
	OnEnd func()
}

func (s *Sound) Finish() {
	s.KeepAlive(func() {
		s.OnEnd() // may release the last other owner
		fmt.Println("still here")
	})
}

func ExampleCounted_KeepAlive() {
	sound := ptr.New(new(Sound), func(*Sound) { fmt.Println("freed") })
	sound.Get().OnEnd = sound.Release
	sound.Get().Finish()
	// Output:
	// still here
	// freed
}

func ExampleFrom() {
	bare := new(Sound)
	first := ptr.New(bare, func(*Sound) { fmt.Println("freed") })
	second, ok := ptr.From(bare)
	first.Release()
	fmt.Println(ok, second.Count())
	second.Release()
	// Output:
	// true 1
	// freed
}

func ExamplePool() {
	buffers := ptr.NewPool(1, func() *bytes.Buffer { return new(bytes.Buffer) }, (*bytes.Buffer).Reset, nil)
	defer buffers.Close()
	packet, _ := buffers.Get()
	_, ok := buffers.Get() // false: the only buffer is out
	packet.Release()       // resets it and gives it back
	fmt.Println(ok, buffers.Lent())
	// Output: false 0
}

func ExampleCache() {
	images := ptr.NewCache(LoadImage, (*Image).Free)
	defer images.Close()
	for range 2 { // frames
		image, err := images.Get("ship.png")
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println("drew", image.Get())
		image.Release()
	}
	images.Trim() // between levels
	// Output:
	// loaded ship.png
	// drew ship.png
	// drew ship.png
	// freed ship.png
}

func ExampleShared_Owners() {
	defer ptr.SetTracking(ptr.SetTracking(true))
	image := ptr.New(&Image{"ship.png"}, nil)
	defer image.Release()
	for _, owner := range image.Owners() {
		fmt.Println(owner.Type) // owner.Stack says where it was made
	}
	// Output: *ptr_test.Image
}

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
