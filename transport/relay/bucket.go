package relay

import "time"

// tokenBucket is a rate limiter. It holds one second's worth of tokens, and starts full.
type tokenBucket struct {
	rate, spent float64
	at          time.Time
}

// take spends n tokens, if there are that many.
func (b *tokenBucket) take(n int, now time.Time) bool {
	b.spent = max(0, b.spent-b.rate*now.Sub(b.at).Seconds())
	b.at = now
	if b.spent+float64(n) > b.rate {
		return false
	}
	b.spent += float64(n)
	return true
}
