package host

import (
	"maps"
	"time"

	"github.com/biota/biota/replica"
)

// Stats describes all of a host's rooms together, as of their last ticks. The counts include
// rooms that have ended, and so never go down.
type Stats struct {
	Rooms, StalledRooms int
	Seats, Players      int

	FailedRooms uint64 // those whose Run returned an error
	SaveErrors  uint64 // commits and syncs of a log that failed

	// These are the sums of the rooms' [replica.ServerStats]. Dropped also has the packets for no room.
	replica.Traffic
	Ticks                       uint64
	Joined, Refused, TimedOut   uint64
	MissedInputs, SkippedInputs uint64

	// UpdateTimes has the time of each turn of a room's loop: Update, the game's own function and any commit.
	UpdateTimes Histogram
	// RoundTrips has that of each client, once a second.
	RoundTrips Histogram
}

// Histogram counts durations.
type Histogram struct {
	Count uint64
	Sum   time.Duration
	// AtMost says how many were no longer than each of some fixed bounds.
	AtMost map[time.Duration]uint64
}

// newHistogram has n bounds, which double from the first.
func newHistogram(first time.Duration, n int) Histogram {
	h := Histogram{AtMost: map[time.Duration]uint64{}}
	for i := range n {
		h.AtMost[first<<i] = 0
	}
	return h
}

func (h *Histogram) add(d time.Duration) {
	h.Count++
	h.Sum += d
	for bound := range h.AtMost {
		if d <= bound {
			h.AtMost[bound]++
		}
	}
}

// Stats returns the current figures.
func (h *Host) Stats() Stats {
	unrouted := h.port.Dropped()
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.totals
	s.UpdateTimes.AtMost, s.RoundTrips.AtMost = maps.Clone(s.UpdateTimes.AtMost), maps.Clone(s.RoundTrips.AtMost)
	addDropped(&s.Dropped, &unrouted, &replica.Dropped{})
	s.Rooms, s.StalledRooms = len(h.rooms), len(h.stalled())
	for _, r := range h.rooms {
		s.Seats, s.Players = s.Seats+r.seats, s.Players+r.players
	}
	return s
}

func (h *Host) countUpdate(took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.totals.UpdateTimes.add(took)
}

func (h *Host) countRoundTrips(clients []replica.SeatStats) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, c := range clients {
		if c.RoundTrip > 0 {
			h.totals.RoundTrips.add(c.RoundTrip)
		}
	}
}

func (h *Host) countSaveError() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.totals.SaveErrors++
}

// add counts what a room has done between two of its reports.
func (s *Stats) add(now, before *replica.ServerStats) {
	s.PacketsSent += now.PacketsSent - before.PacketsSent
	s.PacketsReceived += now.PacketsReceived - before.PacketsReceived
	s.BytesSent += now.BytesSent - before.BytesSent
	s.BytesReceived += now.BytesReceived - before.BytesReceived
	s.SendErrors += now.SendErrors - before.SendErrors
	addDropped(&s.Dropped, &now.Dropped, &before.Dropped)
	s.Ticks += now.Ticks - before.Ticks
	s.Joined += now.Joined - before.Joined
	s.Refused += now.Refused - before.Refused
	s.TimedOut += now.TimedOut - before.TimedOut
	s.MissedInputs += now.MissedInputs - before.MissedInputs
	s.SkippedInputs += now.SkippedInputs - before.SkippedInputs
}

func addDropped(sum, now, before *replica.Dropped) {
	sum.Malformed += now.Malformed - before.Malformed
	sum.WrongKey += now.WrongKey - before.WrongKey
	sum.Replayed += now.Replayed - before.Replayed
	sum.Foreign += now.Foreign - before.Foreign
	sum.Excess += now.Excess - before.Excess
}
