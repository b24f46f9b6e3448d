package ptr_test

import (
	"bytes"
	"fmt"
	"io"

	"github.com/biota/biota/ptr"
)

func ExampleNew() {
	type Image struct{ Name string }
	free := func(i *Image) { fmt.Println("freed", i.Name) }

	level := ptr.New(&Image{"ship.png"}, free)
	menu := level.Clone() // a second owner
	level.Release()
	fmt.Println(menu.Get().Name, menu.Count())
	menu.Release() // the last owner: free runs here
	// Output:
	// ship.png 1
	// freed ship.png
}

func ExampleShared_Set() {
	type Image struct{ Name string }
	free := func(i *Image) { fmt.Println("freed", i.Name) }

	var background ptr.Shared[*Image]
	defer background.Release()
	for _, name := range []string{"day.png", "night.png"} {
		next := ptr.New(&Image{name}, free)
		background.Set(next)
		next.Release()
		fmt.Println("showing", background.Get().Name)
	}
	// Output:
	// showing day.png
	// freed day.png
	// showing night.png
	// freed night.png
}

func ExampleShared_NonNil() {
	type Image struct{ Name string }
	draw := func(image ptr.NonNil[*Image]) { fmt.Println("drew", image.Get().Name) }
	s := ptr.New(&Image{"ship.png"}, nil)
	defer s.Release()
	if image, ok := s.NonNil(); ok {
		defer image.Release()
		draw(image)
	}
	// Output: drew ship.png
}

func ExampleWeak_Pin() {
	type Image struct{ Name string }
	free := func(i *Image) { fmt.Println("freed", i.Name) }

	image := ptr.New(&Image{"ship.png"}, free)
	weak := image.Weak()
	if pinned, ok := weak.Pin(); ok {
		fmt.Println("drew", pinned.Get().Name)
		pinned.Release()
	}
	image.Release()
	fmt.Println(weak.Expired())
	// Output:
	// drew ship.png
	// freed ship.png
	// true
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

func ExampleFrom() {
	type Voice struct{ ptr.Counted }
	bare := new(Voice)
	first := ptr.New(bare, func(*Voice) { fmt.Println("freed") })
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
	type Image struct{ Name string }
	free := func(i *Image) { fmt.Println("freed", i.Name) }
	load := func(name string) (*Image, error) {
		fmt.Println("loaded", name)
		return &Image{name}, nil
	}

	images := ptr.NewCache(load, free)
	defer images.Close()
	for range 2 { // frames
		image, err := images.Get("ship.png")
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println("drew", image.Get().Name)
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
	buffer := ptr.New(new(bytes.Buffer), nil)
	defer buffer.Release()
	for _, owner := range buffer.Owners() {
		fmt.Println(owner.Type) // owner.Stack says where it was made
	}
	// Output: *bytes.Buffer
}
