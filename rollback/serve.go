package rollback

import (
	"fmt"
	"math"
	"time"

	"github.com/biota/biota/internal/reliable"
	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
)

// Followers ask for a save of any recent tick, and a peer that found a desync asks
// for one exact tick. Saving a confirmed tick costs a rollback, so saves are made at
// a limited rate, and the latest is shared by all who ask at about the same time.

const (
	saveInterval = 500 * time.Millisecond // the least time between two saves
	cacheLife    = time.Second            // how long a save stays cached once another may be made
)

// saveServer sends saves to the peers that ask. A peer has an upload only while it
// is asking.
type saveServer struct {
	net            *network
	matchCopy      *matchCopy
	members        *membership
	shutdown       *shutdown
	notifier       *notifier
	desyncDetector *desyncDetector

	cached     transfer.Save
	nextSaveAt time.Duration
	failure    string // why the latest save for a follower failed, or ""
	body       []byte // scratch memory
}

func (s *saveServer) worldLoaded() {
	s.cached = transfer.Save{}
	for _, l := range s.net.peers() {
		l.Peer.upload = nil
	}
}

// serve sends each peer the chunks that are due.
func (s *saveServer) serve() {
	for _, l := range s.net.peers() {
		p, request := &l.Peer, &l.Peer.status.Request
		if !request.Active || s.shutdown.ended() || !s.matchCopy.valid || !s.members.sameBranch(&p.status) || !s.net.up(l) {
			p.upload = nil
			continue
		}
		if p.upload == nil || !satisfies(p.upload.Save, request) {
			save, ok := s.saveFor(request)
			if p.upload = nil; !ok {
				continue
			}
			p.upload = &transfer.Sender{Save: save}
		}
		if !s.net.responsive(l) {
			continue
		}
		path := transfer.Path{RoundTrip: l.RoundTrip, RetryAfter: reliable.RetryAfter(l.RoundTrip), Loss: l.Loss()}
		for chunk := range p.upload.Due(s.net.now, path, request) {
			s.body = chunk.Append(s.body[:0])
			s.net.mesh.Send(l, s.body)
		}
	}
	if s.net.since(s.nextSaveAt) > cacheLife {
		s.cached = transfer.Save{}
	}
}

func satisfies(s transfer.Save, r *wire.SaveRequest) bool {
	return s.Data != nil && (s.Tick == r.Tick || s.Tick > r.Tick && !r.Exact)
}

// saveFor returns a save that satisfies a request, or false if there is none yet.
func (s *saveServer) saveFor(request *wire.SaveRequest) (transfer.Save, bool) {
	if desync := s.desyncDetector.desync; desync != nil && request.Exact && satisfies(desync.ours, request) {
		return desync.ours, true
	}
	if satisfies(s.cached, request) {
		return s.cached, true
	}
	tick := s.matchCopy.timeline.Confirmed()
	if request.Exact {
		tick = request.Tick
	}
	if s.net.now < s.nextSaveAt || tick < request.Tick {
		return transfer.Save{}, false
	}
	s.nextSaveAt = s.net.now + saveInterval
	save, err := s.matchCopy.save(tick)
	if err != nil {
		s.nextSaveAt = s.net.now + s.net.timeout
		s.notifier.add(Notice{Kind: SaveFailed, Tick: tick, Err: fmt.Errorf("rollback: %w", err)})
	}
	if !request.Exact {
		if s.failure = ""; err != nil {
			s.failure = err.Error()
		}
	}
	s.cached = save
	return save, err == nil
}

// errorFor returns why a follower gets no save, or "".
func (s *saveServer) errorFor(l *peer) string {
	if request := &l.Peer.status.Request; !request.Active || request.Exact || l.Peer.upload != nil {
		return ""
	}
	return s.failure[:min(len(s.failure), wire.MaxSaveError)]
}

// oldestCheckpoint returns the tick after the oldest save in use. Whoever loads
// that save will compare every checkpoint from there on.
func (s *saveServer) oldestCheckpoint() uint64 {
	oldest := uint64(math.MaxInt64)
	if s.cached.Data != nil {
		oldest = s.cached.Tick + 1
	}
	for _, l := range s.net.peers() {
		if l.Peer.upload != nil {
			oldest = min(oldest, l.Peer.upload.Tick+1)
		}
	}
	return oldest
}
