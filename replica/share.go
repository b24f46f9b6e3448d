package replica

import "time"

// share lets something happen at a rate, and up to a second's worth at once.
type share struct {
	used float64
	at   time.Duration
}

// available reports whether any is left. The caller then adds what it uses.
func (s *share) available(now time.Duration, perSecond int) bool {
	s.used, s.at = max(s.used-(now-s.at).Seconds()*float64(perSecond), 0), now
	return s.used < float64(perSecond)
}
