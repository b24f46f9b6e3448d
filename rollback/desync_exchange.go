package rollback

import (
	"fmt"
	"slices"
	"time"

	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
)

const (
	// maxExchange is ample for the largest save.
	maxExchange = 2 * time.Minute

	// exchangeLinger is how long we wait, with the peer's save in hand, for it to ask for ours.
	exchangeLinger = time.Second
)

// desyncExchange downloads a peer's save of the tick at which its checksum differs
// from ours, so that the Desync can name fields. The peer does the same, and
// saveServer sends it ours.
type desyncExchange struct {
	net       *network
	matchCopy *matchCopy

	report     *Desync
	peer       uint64
	ours       transfer.Save // empty if it could not be made
	theirs     *transfer.Receiver
	beganAt    time.Duration
	progressAt time.Duration // when the last new chunk arrived
}

func newDesyncExchange(net *network, matchCopy *matchCopy, l *peer, report *Desync) *desyncExchange {
	report.Peer, report.Players = l.Addr, slices.Collect(l.Peer.players.All())
	e := &desyncExchange{
		net: net, matchCopy: matchCopy, report: report, peer: l.ID,
		theirs: transfer.Exactly(report.Tick), beganAt: net.now, progressAt: net.now,
	}
	e.ours, report.diffErr = matchCopy.save(report.Tick)
	report.ours = e.ours.Data
	return e
}

func (e *desyncExchange) downloaded() bool {
	_, done := e.theirs.Done()
	return done
}

// request returns the save that we ask of a peer, if any.
func (e *desyncExchange) request(l *peer) wire.SaveRequest {
	if l.ID != e.peer || e.downloaded() {
		return wire.SaveRequest{}
	}
	return e.theirs.Request()
}

func (e *desyncExchange) receiveChunk(l *peer, chunk *wire.Chunk) {
	if l.ID == e.peer && e.theirs.Add(chunk) {
		e.progressAt = e.net.now
	}
}

// over reports whether both sides have their copies, or waiting is of no more use.
// We wait for the peer too, since a program is likely to exit once it has the report.
func (e *desyncExchange) over() bool {
	switch {
	case e.net.since(e.beganAt) > maxExchange:
		return true
	case !e.downloaded():
		return e.net.since(e.progressAt) >= e.net.timeout
	}
	uploading := slices.ContainsFunc(e.net.peers(), func(l *peer) bool {
		request := &l.Peer.status.Request
		return request.Active && request.Exact && e.net.responsive(l)
	})
	return !uploading && e.net.since(e.progressAt) >= exchangeLinger
}

// finish returns the report, with the differences if both saves are there.
func (e *desyncExchange) finish() *Desync {
	r := e.report
	if theirs, ok := e.theirs.Done(); ok {
		r.theirs = theirs.Data
	} else if r.diffErr == nil {
		r.diffErr = fmt.Errorf("%s did not send its world", r.Peer)
	}
	if r.diffErr == nil {
		r.Differences, r.diffErr = e.matchCopy.diff(r.ours, r.theirs)
	}
	return r
}
