package link

import "time"

// Timestamps let both ends measure the round trip. They are in milliseconds.
type Timestamps struct {
	Sent      uint16 // on the sender's clock
	Echo      uint16 // the latest Sent that it received
	EchoDelay uint64 // 1 plus how long ago that was; 0 if there is no Echo
}

// Meter measures one link, and tells whether packets cross it both ways.
type Meter struct {
	RoundTrip      time.Duration // smoothed; 0 before the first sample
	Sent, Received uint64        // bytes
	LastReceived   time.Duration // when the last packet arrived, or the link was made

	peerTime          uint16 // the peer's latest
	peerTimeAt        time.Duration
	hasPeerTime       bool
	echo              uint16 // our latest that came back
	echoAt            time.Duration
	echoed            bool
	end               uint64  // one past the highest packet number
	expected, arrived float64 // packets, fading with age
}

// Up reports whether a new packet made the round trip within the time-out. A
// link that carries packets one way only counts as down for both peers.
func (m *Meter) Up(now, timeout time.Duration) bool { return m.echoed && now-m.echoAt < timeout }

// Loss returns the share of the peer's last few hundred packets that never came.
func (m *Meter) Loss() float64 {
	if m.expected == 0 {
		return 0
	}
	return max(0, 1-m.arrived/m.expected)
}

// Timestamps returns the timestamps for a packet that leaves now.
func (m *Meter) Timestamps(now time.Duration) Timestamps {
	s := Timestamps{Sent: uint16(now.Milliseconds())}
	if m.hasPeerTime {
		s.Echo, s.EchoDelay = m.peerTime, 1+uint64((now-m.peerTimeAt).Milliseconds())
	}
	return s
}

// Observe takes the timestamps of the newest packet.
func (m *Meter) Observe(now time.Duration, s Timestamps) {
	m.peerTime, m.peerTimeAt, m.hasPeerTime = s.Sent, now, true
	if s.EchoDelay == 0 || m.echoed && s.Echo == m.echo {
		return
	}
	if age := uint64(uint16(now.Milliseconds()) - s.Echo); s.EchoDelay < 1000 {
		m.RoundTrip = SmoothRoundTrip(m.RoundTrip, time.Duration(max(age+1, s.EchoDelay)-s.EchoDelay)*time.Millisecond)
	}
	m.echo, m.echoAt, m.echoed = s.Echo, now, true
}

// SmoothRoundTrip moves an estimate, which is 0 if there is none yet, towards a new sample.
func SmoothRoundTrip(estimate, sample time.Duration) time.Duration {
	if estimate == 0 {
		return sample
	}
	// One packet that sat through a stall says little about the path.
	return estimate + (min(sample, 2*estimate+50*time.Millisecond)-estimate)/8
}

// Count takes note of an authentic packet. A Mesh calls it for its links.
func (m *Meter) Count(now time.Duration, number uint64, size int) {
	const memory = 512
	if m.expected == 0 {
		m.end = number
	}
	if number >= m.end {
		m.expected += float64(min(number+1-m.end, memory))
		m.end = number + 1
	}
	if m.arrived++; m.expected > memory {
		m.expected, m.arrived = m.expected/2, m.arrived/2
	}
	m.Received += uint64(size)
	m.LastReceived = now
}
