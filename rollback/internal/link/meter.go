package link

import (
	"time"

	"github.com/biota/biota/rollback/internal/wire"
)

// Meter measures one link, and tells whether packets cross it both ways.
type Meter struct {
	RoundTrip      time.Duration // smoothed; 0 before the first sample
	Sent, Received uint64        // bytes
	Heard          time.Duration // when the last packet arrived, or the link was made

	stamp    uint16 // the peer's latest
	stampAt  time.Duration
	stamped  bool
	echo     uint16 // our latest that came back
	echoAt   time.Duration
	echoed   bool
	top      uint64  // one past the highest packet number
	due, got float64 // packets, fading with age
}

// Up reports whether a new packet made the round trip within the time-out. A
// link that works one way only is so down at both ends.
func (m *Meter) Up(now, timeout time.Duration) bool { return m.echoed && now-m.echoAt < timeout }

// Loss returns the share of the peer's last few hundred packets that never came.
func (m *Meter) Loss() float64 {
	if m.due == 0 {
		return 0
	}
	return max(0, 1-m.got/m.due)
}

// Stamp returns the stamp for a status that leaves now.
func (m *Meter) Stamp(now time.Duration) wire.Stamp {
	s := wire.Stamp{Sent: uint16(now.Milliseconds())}
	if m.stamped {
		s.Echo, s.Held = m.stamp, 1+uint64((now-m.stampAt).Milliseconds())
	}
	return s
}

// Observe takes the stamp of the newest status.
func (m *Meter) Observe(now time.Duration, s wire.Stamp) {
	m.stamp, m.stampAt, m.stamped = s.Sent, now, true
	if s.Held == 0 || m.echoed && s.Echo == m.echo {
		return
	}
	if age := uint64(uint16(now.Milliseconds()) - s.Echo); s.Held < 1000 {
		sample := time.Duration(max(age+1, s.Held)-s.Held) * time.Millisecond
		if m.RoundTrip == 0 {
			m.RoundTrip = sample
		}
		// One packet that sat through a stall says little about the path.
		m.RoundTrip += (min(sample, 2*m.RoundTrip+50*time.Millisecond) - m.RoundTrip) / 8
	}
	m.echo, m.echoAt, m.echoed = s.Echo, now, true
}

func (m *Meter) count(now time.Duration, number uint64, size int) {
	const memory = 512
	if m.due == 0 {
		m.top = number
	}
	if number >= m.top {
		m.due += float64(min(number+1-m.top, memory))
		m.top = number + 1
	}
	if m.got++; m.due > memory {
		m.due, m.got = m.due/2, m.got/2
	}
	m.Received += uint64(size)
	m.Heard = now
}
