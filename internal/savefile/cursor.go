package savefile

import "encoding/binary"

// cursor reads the parts of a chunk that are not objects. After its first
// error it returns zeros, so that a parser need not check each step.
type cursor struct {
	data   []byte
	what   string
	budget *Budget
	err    error
}

func (c *cursor) fail(format string, args ...any) {
	if c.err == nil {
		c.err = Damagedf("its "+c.what+" "+format, args...)
	}
	c.data = nil
}

// spend charges n items of the given size to the budget. It returns n, or 0 on an
// error.
func (c *cursor) spend(n, size int) int {
	if c.err == nil {
		c.err = c.budget.Spend(int64(n) * int64(size))
	}
	if c.err != nil {
		c.data = nil
		return 0
	}
	return n
}

// uvarint reads a uvarint that is at most limit.
func (c *cursor) uvarint(limit int) int {
	n, size := binary.Uvarint(c.data)
	if size <= 0 || limit < 0 || n > uint64(limit) {
		c.fail("ends early, or holds a number that is out of range")
		return 0
	}
	c.data = c.data[size:]
	return int(n)
}

// count reads the length of a list whose items each take at least a byte of input,
// and charges size bytes of memory for each.
func (c *cursor) count(size int) int { return c.spend(c.uvarint(len(c.data)-1), size) }

func (c *cursor) take(n int) []byte {
	if n > len(c.data) {
		c.fail("ends early")
		return nil
	}
	b := c.data[:n:n]
	c.data = c.data[n:]
	return b
}

func (c *cursor) uint64() uint64 {
	if b := c.take(8); b != nil {
		return le.Uint64(b)
	}
	return 0
}

func (c *cursor) text() string { return string(c.take(c.count(1))) }

func (c *cursor) end() error {
	if len(c.data) > 0 {
		c.fail("has bytes left over")
	}
	return c.err
}

// AppendCount adds n as a uvarint.
func AppendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

// AppendText adds the encoding of a string.
func AppendText[T string | []byte](b []byte, s T) []byte { return append(AppendCount(b, len(s)), s...) }
