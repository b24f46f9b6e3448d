package tape

import "sort"

const maxIndexed = 2048

// index finds a keyframe near a position in bounded memory. It holds every
// 2^shift-th keyframe, starting with the first. When it is full it drops every other
// one and doubles the spacing, so they stay evenly spread over the file.
type index struct {
	keyframes []Keyframe
	shift     int
}

// add must be called for every keyframe in order. number counts from 0.
func (x *index) add(number int, k Keyframe) {
	if number != len(x.keyframes)<<x.shift {
		return
	}
	if len(x.keyframes) == maxIndexed {
		for i := range maxIndexed / 2 {
			x.keyframes[i] = x.keyframes[2*i]
		}
		x.keyframes, x.shift = x.keyframes[:maxIndexed/2], x.shift+1
	}
	x.keyframes = append(x.keyframes, k)
}

// before returns the last indexed keyframe at or before a position, which must not
// be negative.
func (x *index) before(position int) Keyframe {
	return x.keyframes[sort.Search(len(x.keyframes), func(i int) bool { return x.keyframes[i].Position > position })-1]
}
