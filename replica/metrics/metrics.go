// Package metrics gives the figures of a [host.Host] to Prometheus.
//
// They are sums over all rooms. No label holds the name of a room or a user, so the number of
// series is fixed, however many come and go. docs/hosting.md lists them.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/biota/biota/replica/host"
)

// NewCollector returns a collector to register. A scrape never waits for a tick.
// For several hosts in one registry, see [prometheus.WrapRegistererWith].
func NewCollector(h *host.Host) prometheus.Collector {
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(h.Stats(), out) })
}

func collect(s host.Stats, out sink) {
	out.gauge("rooms", "Rooms that are open.", s.Rooms)
	out.gauge("stalled_rooms", "Open rooms that have stopped ticking.", s.StalledRooms)
	out.gauge("seats", "Seats in the open rooms.", s.Seats)
	out.gauge("players", "Seats that are taken.", s.Players)

	out.counter("failed_rooms_total", "Rooms that ended in a panic or another error.", s.FailedRooms)
	out.counter("save_errors_total", "Commits and syncs of a log that failed.", s.SaveErrors)
	out.counter("ticks_total", "Ticks played.", s.Ticks)
	out.counter("send_errors_total", "Packets that the transport did not take.", s.SendErrors)
	out.counters("clients_total", "Clients, by what became of them.", "event",
		counts{"joined": s.Joined, "refused": s.Refused, "timed_out": s.TimedOut})
	out.counters("input_faults_total", "Inputs that a tick had to do without, or that were dropped because too many waited.", "fault",
		counts{"missed": s.MissedInputs, "skipped": s.SkippedInputs})
	out.counters("packets_total", "Packets of the rooms.", "direction", counts{"sent": s.PacketsSent, "received": s.PacketsReceived})
	out.counters("bytes_total", "Bytes in those packets.", "direction", counts{"sent": s.BytesSent, "received": s.BytesReceived})
	d := s.Dropped
	out.counters("dropped_packets_total", "Packets that were ignored.", "cause",
		counts{"malformed": d.Malformed, "wrong_key": d.WrongKey, "replayed": d.Replayed, "foreign": d.Foreign, "excess": d.Excess})

	out.histogram("update_seconds", "The time of one turn of a room's loop.", s.UpdateTimes)
	out.histogram("round_trip_seconds", "Each client's round trip, once a second.", s.RoundTrips)
}

type (
	sink   chan<- prometheus.Metric
	counts map[string]uint64 // by the value of a label
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("biota_"+name, help, labels, nil)
}

func (out sink) gauge(name, help string, n int) {
	out <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, float64(n))
}

func (out sink) counter(name, help string, n uint64) {
	out <- prometheus.MustNewConstMetric(describe(name, help), prometheus.CounterValue, float64(n))
}

func (out sink) counters(name, help, label string, values counts) {
	desc := describe(name, help, label)
	for value, n := range values {
		out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(n), value)
	}
}

func (out sink) histogram(name, help string, h host.Histogram) {
	buckets := map[float64]uint64{}
	for bound, n := range h.AtMost {
		buckets[bound.Seconds()] = n
	}
	out <- prometheus.MustNewConstHistogram(describe(name, help), h.Count, h.Sum.Seconds(), buckets)
}
