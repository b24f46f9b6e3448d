// Package assets makes, lends and takes owners.
package assets

import "github.com/biota/biota/ptr"

type (
	Image struct{ Width int }
	Owner = ptr.Shared[*Image]
)

func Load() Owner { return ptr.New(new(Image), nil) }

func Open(c *ptr.Cache[string, *Image]) (Owner, error) {
	s, err := c.Get("a")
	if err != nil {
		return Owner{}, err
	}
	return s, nil
}

func Draw(s Owner) int { return s.Get().Width }
func Free(s Owner)     { s.Release() }

type Sprite struct{ Image Owner }

func (s *Sprite) Take(image Owner) { s.Image = image }
func (s *Sprite) Lend() Owner      { return s.Image }

func (s *Sprite) Reload() Owner {
	image := Load()
	s.Image = image
	return image
}
