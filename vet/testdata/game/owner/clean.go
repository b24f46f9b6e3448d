package owner

import (
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/biota/biota/ptr"

	"game/assets"
)

var global = assets.Load()

func released(c *ptr.Cache[string, *assets.Image], weak ptr.Weak[int]) error {
	s, err := c.Get("a")
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return err
	}
	defer s.Release()
	if p, ok := weak.Pin(); ok {
		p.Release()
	}
	n, ok := s.NonNil()
	if !ok {
		return nil
	}
	if assets.Draw(n.Borrow()) < 0 {
		log.Fatal("no width")
	}
	if s.Get() == nil {
		panic("no image")
	}
	return n.Close()
}

func handedOver(sprite *assets.Sprite, ch chan assets.Owner, f func(assets.Owner), list []assets.Owner) (assets.Owner, []assets.Owner) {
	a, b, c, d, e := assets.Load(), assets.Load(), assets.Load(), assets.Load(), assets.Load()
	sprite.Take(a)
	assets.Free(b)
	ch <- c
	f(d)
	go func() { e.Release() }()
	global = assets.Load()
	sprite.Image = assets.Load()
	*sprite = assets.Sprite{Image: assets.Load()}
	moved := assets.Load()
	other := moved
	return other, append(list, assets.Load())
}

func named() (s assets.Owner) {
	s = assets.Load()
	return
}

func lent(sprite *assets.Sprite) int {
	s := sprite.Lend()
	sprite.Reload()
	return assets.Draw(s)
}

func deferredFirst(cleanup func(func())) {
	var s assets.Owner
	defer s.Release()
	s = assets.Load()
	t := assets.Load()
	cleanup(t.Release)
}

func sameCondition(wanted bool) {
	var s assets.Owner
	if wanted {
		s = assets.Load()
	}
	if wanted {
		s.Release()
	}
	t := assets.Load()
	if t.Valid() {
		t.Release()
	}
}

func emptyIsFine(sprite *assets.Sprite, early bool) {
	s := assets.Load()
	if early {
		s.Release()
	}
	if !early {
		s.Get()
	}
	if s.Valid() {
		s.Get()
	}
	s.Release()
	fmt.Println(s, s.Count())
	s = assets.Load()
	s.Get()
	s.Release()

	sprite.Image.Release()
	sprite.Reload()
	sprite.Image.Get()

	old := sprite.Image
	sprite.Image = assets.Load()
	old.Release()
	sprite.Image.Get()
}

func eachInTurn(list []assets.Owner) {
	for _, s := range list {
		s.Get()
		s.Release()
	}
	for i := range list {
		list[i].Get()
		list[i].Release()
	}
}

func deferredButNotShared(early bool) assets.Owner {
	s := assets.Load()
	defer s.Release()
	assets.Draw(s)
	assets.Free(s.Clone())
	if early {
		return s.Clone()
	}
	assets.Free(s)
	s = assets.Load()
	moved := s
	s = assets.Owner{}
	return moved
}

func freeIfWide(s assets.Owner) bool {
	if s.Get().Width == 0 {
		return false
	}
	s.Release()
	return true
}

func freeAClone(s assets.Owner) {
	s = s.Clone()
	defer s.Release()
}

func perhapsReleasedByACallee(sprite *assets.Sprite, list []assets.Owner) {
	s := assets.Load()
	freeAClone(s)
	if !freeIfWide(s) {
		s.Release()
	}
	for _, s := range list {
		assets.Free(s)
	}
	assets.Free(sprite.Image)
	sprite.Image = assets.Load()
	sprite.Image.Get()
}
