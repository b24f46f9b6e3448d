package owner

import "github.com/biota/biota/ptr"

func expired(weak ptr.Weak[int]) bool {
	_, ok := weak.Pin()
	return !ok
}
