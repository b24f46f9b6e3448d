package rules

// The land is shaped by value noise: a random number at each point of a coarse lattice,
// blended smoothly between. It uses integers alone, and blends a whole row at a time,
// since the world has two million cells.

// noiseRange bounds the noise on both sides of zero.
const noiseRange = 1024

func lattice(seed uint32, x, y int32) int32 {
	n := seed*0x9e3779b1 + uint32(x)*0x85ebca6b + uint32(y)*0xc2b2ae35
	n = (n ^ n>>15) * 0x2c1b3c6d
	n = (n ^ n>>13) * 0x297a2d39
	return int32(n>>21) - noiseRange
}

// ease returns how far v is between two lattice points that are 1<<bits apart, from 0
// to 256, slowed at both ends.
func ease(v int32, bits int) int32 {
	t := (v & (1<<bits - 1)) << (8 - bits)
	return t * t * (3*256 - 2*t) >> 16
}

func blend(a, b, share int32) int32 { return a + (b-a)*share>>8 }

// noiseAt returns noise along a line.
func noiseAt(seed uint32, x int32, bits int) int32 {
	return blend(lattice(seed, x>>bits, 0), lattice(seed, x>>bits+1, 0), ease(x, bits))
}

// addNoise adds row y of a plane of noise to row, whose length is a multiple of 1<<xBits.
func addNoise(row []int32, seed uint32, y int32, xBits, yBits int, weight int32) {
	var shares [regionSize]int32
	stride := 1 << xBits
	for i := range stride {
		shares[i] = ease(int32(i), xBits)
	}
	column := func(x int32) int32 {
		return weight * blend(lattice(seed, x, y>>yBits), lattice(seed, x, y>>yBits+1), ease(y, yBits))
	}
	left := column(0)
	for x := 0; x < len(row); x += stride {
		right := column(int32(x>>xBits + 1))
		for i, share := range shares[:stride] {
			row[x+i] += blend(left, right, share)
		}
		left = right
	}
}
