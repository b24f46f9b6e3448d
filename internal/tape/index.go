package tape

import "sort"

const maxIndexed = 2048

// index remembers every 2^shift-th keyframe, the first included. It thins out as
// it fills, so that its size is bounded and every part of the file is served alike.
type index struct {
	keyframes []Keyframe
	shift     int
}

// add is told of each keyframe in turn, counting from 0.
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

// before returns the last that it remembers at or before a position from 0 up.
func (x *index) before(position int) Keyframe {
	return x.keyframes[sort.Search(len(x.keyframes), func(i int) bool { return x.keyframes[i].Position > position })-1]
}
