package owner

import (
	"github.com/biota/biota/ptr"

	"game/assets"
)

func dropped(s assets.Owner, into *assets.Owner, weak ptr.Weak[int]) {
	ptr.New(1, nil)         // want `the owner from ptr.New is dropped.*Release`
	_ = s.Clone()           // want `the owner from s.Clone is dropped`
	_, ok := weak.Pin()     // want `weak.Pin is dropped`
	_ = s.Clone().Get()     // want `is dropped`
	assets.Draw(s.Clone())  // want `is dropped`
	assets.Load()           // want `assets.Load is dropped`
	into.Set(assets.Load()) // want `assets.Load is dropped`
	_ = ok
}

func never() int {
	s := assets.Load() // want `s, the owner from assets.Load, is not released when the function returns on line 23: call s.Release\(\)`
	borrowed := s
	return assets.Draw(borrowed)
}

func earlyReturn(c *ptr.Cache[string, *assets.Image], more func() error) error {
	s, err := assets.Open(c) // want `returns on line 32`
	if err != nil {
		return err
	}
	if err = more(); err != nil {
		return err
	}
	s.Release()
	return nil
}

func overwritten() {
	s := assets.Load() // want `s is overwritten on line 40`
	s = assets.Load()
	s.Release()
}

func inALoop(p *ptr.Pool[int]) {
	for {
		s, ok := p.Get() // want `the loop comes round again`
		if !ok || s.Get() == 0 {
			continue
		}
		s.Release()
	}
}

func bySet(src assets.Owner) {
	var s assets.Owner
	s.Set(src) // want `s, the owner from s.Set, is not released`
}

func afterRelease(sprite *assets.Sprite, early bool) {
	s := assets.Load()
	s.Release()
	s.Get() // want `s is used after its release on line 61`

	t := assets.Load()
	if early {
		t.Close()
	}
	assets.Draw(t) // want `t is used after its release`
	t.Release()

	sprite.Image.Release()
	sprite.Image.Get() // want `sprite.Image is used after its release`
}

func throughACopy() {
	s := assets.Load()
	b := s
	s.Release()
	b.Release() // want `b is only a copy of s, which was released on line 78: make it an owner with s.Clone\(\)`
}

func returnedPastADefer(c *ptr.Cache[string, *assets.Image]) (assets.Owner, error) {
	s, err := c.Get("a")
	if err != nil {
		return s, err
	}
	defer s.Release()
	return s, nil // want `s goes to the caller, but the defer on line 87 releases it too: give s.Clone\(\)`
}

func freeLater(s assets.Owner) { defer assets.Free(s) }

func releasedByACallee() {
	s := assets.Load()
	assets.Free(s)
	s.Get() // want `s is used after its release on line 95`

	t := assets.Load()
	freeLater(t)
	t.Release() // want `t was already released by freeLater on line 99: pass it t.Clone\(\)`

	u := assets.Load()
	defer u.Release()
	assets.Free(u) // want `u goes to assets.Free, but the defer on line 103`
}
