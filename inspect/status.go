package inspect

import "github.com/biota/biota/internal/bridge"

// status is what the page shows around every view.
type status struct {
	Title    string `json:"title"`
	Live     bool   `json:"live"` // a world, not files
	Paused   bool   `json:"paused"`
	Controls bool   `json:"controls"`
	ReadOnly string `json:"readOnly"`

	Seats []takenSeat `json:"seats"` // nil unless the world is a server's

	// The states that there are, and the one that the rest describes.
	First  uint64 `json:"first"`
	Last   uint64 `json:"last"`
	Ahead  uint64 `json:"ahead"` // the last tick that can be redone, or Last again
	At     uint64 `json:"at"`
	Next   uint64 `json:"next"` // the state after At, which a history that skips ticks makes more than At+1
	Tick   uint64 `json:"tick"`
	Label  string `json:"label"`
	Before string `json:"before"` // the label of what it is compared with
	Pair   bool   `json:"pair"`   // the states are two saves
	Notice string `json:"notice"`

	Types        []typeStatus `json:"types"`
	Snapshots    int          `json:"snapshots"`
	HistoryBytes int64        `json:"historyBytes"`
}

type typeStatus struct {
	Name      string `json:"name"`
	Singleton bool   `json:"singleton"`
	Count     int    `json:"count"`
	Bytes     int64  `json:"bytes"`
}

func (r *request) status() (status, error) {
	out := status{Title: r.title, Live: r.world != nil, ReadOnly: r.readOnly, Controls: r.paused != nil && r.readOnly == "", Types: []typeStatus{}}
	err := r.visitOnce(func(m statePair) error {
		out.First, out.Last = r.timeline.span()
		if out.Ahead = out.Last; out.Controls {
			if n := r.ahead.count(); n > 0 {
				out.Ahead = r.ahead.kept.Tick(n)
			}
		}
		out.At, out.Next, out.Tick, out.Label, out.Before = m.key, m.next, m.now.tick(), m.label, m.beforeName
		out.Seats = r.seats.taken()
		out.Paused = r.paused != nil && *r.paused
		if files, ok := r.timeline.(*fileTimeline); ok {
			out.Pair, out.Notice = files.pair, files.notice
		} else {
			out.Snapshots, out.HistoryBytes = bridge.Store(r.world).History(nil)
		}
		for i, t := range m.now.types() {
			_, count := m.now.live(i + 1)
			out.Types = append(out.Types, typeStatus{t.name, t.singleton, count, m.now.bytes(i + 1)})
		}
		return nil
	})
	return out, err
}
