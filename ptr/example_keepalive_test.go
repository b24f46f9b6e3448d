package ptr_test

import (
	"fmt"

	"github.com/biota/biota/ptr"
)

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
