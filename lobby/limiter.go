package lobby

import "time"

// limiter lets a member do something once a second, after a burst.
type limiter struct {
	restedAt time.Duration // when the whole burst is allowed again
}

const (
	chatBurst   = 5
	renameBurst = 2
)

func (l *limiter) allow(now time.Duration, burst int) bool {
	next := max(l.restedAt, now) + time.Second
	if next-now > time.Duration(burst)*time.Second {
		return false
	}
	l.restedAt = next
	return true
}
