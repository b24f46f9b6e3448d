package packet

import "slices"

// Pack compresses records of the given width. Each byte is compared with the
// one a record earlier, or with 0. The output alternates a count of bytes that
// are the same with a count of bytes that follow as they are. So a button that stays
// down costs nothing, and noise costs two bytes more than it would plain.
func Pack(dst, records []byte, width int) []byte {
	same := func(i int) bool {
		if i < width {
			return records[i] == 0
		}
		return records[i] == records[i-width]
	}
	for at := 0; ; {
		start := at
		for start < len(records) && same(start) {
			start++
		}
		if start == len(records) {
			return dst
		}
		// A gap of two bytes or fewer costs no more than the counts to skip it.
		end := start + 1
		for i := end; i < len(records) && i-end <= 2; i++ {
			if !same(i) {
				end = i + 1
			}
		}
		dst = AppendSized(AppendNumbers(dst, uint64(start-at)), records[start:end])
		at = end
	}
}

// Unpack returns the count records that Pack was given, in buf's memory.
func Unpack(buf, packed []byte, count, width int) ([]byte, error) {
	size := count * width
	out := slices.Grow(buf[:0], size)
	repeat := func(n int) {
		for range n {
			var b byte
			if len(out) >= width {
				b = out[len(out)-width]
			}
			out = append(out, b)
		}
	}
	r := NewReader(packed)
	for r.Len() > 0 {
		repeat(int(r.UpTo(uint64(size - len(out)))))
		out = append(out, r.Sized(size-len(out))...)
	}
	repeat(size - len(out))
	return out, r.End()
}
