package rollback

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/save"
)

// probe is a desync whose two worlds are being exchanged.
type probe struct {
	report *Desync
	peer   uint64
	ours   transfer.Save
	theirs *transfer.Receiver
	hopeAt time.Duration // the last sign that either side is getting its copy
	since  time.Duration
}

func (p *probe) fetched() bool {
	_, done := p.theirs.Done()
	return done
}

func (n *node) probing() bool { return n.probe != nil && n.err == nil }

// equals reports whether we and a peer are both members, or were until one left.
func (n *node) equals(l *peer) bool {
	return (n.seated || n.leftSeated) && (l.Peer.Member || l.Peer.Leaving && l.Players != 0)
}

// checks reports whether a peer compares its checksums with ours. Followers
// check themselves against their feed, and so cannot stop a match.
func (n *node) checks(l *peer) bool {
	p := &l.Peer
	return n.loaded && p.Line == n.view.Line && (n.equals(l) || p.Follows)
}

// checkedAgainst reports whether we compare our checksums with a peer's.
func (n *node) checkedAgainst(l *peer) bool {
	p := &l.Peer
	return n.loaded && p.Line == n.view.Line && (n.equals(l) || l.ID == n.feed)
}

func (n *node) fillSums(s *wire.Status, p *peerState) {
	s.SumsAt = n.line.Checkpoint(p.Checked)
	reach := p.Tick + n.ticks(time.Second) // it cannot compare what it has not run
	for tick := s.SumsAt; tick <= reach && len(s.Sums) < wire.MaxSums; tick += n.line.Every {
		sum, ok := n.line.Sum(tick)
		if !ok {
			return
		}
		s.Sums = append(s.Sums, sum)
	}
}

// oldestCheckpoint returns the first that may yet be found to differ.
func (n *node) oldestCheckpoint() uint64 {
	oldest := uint64(math.MaxInt64)
	// Whoever loads a save of ours checks every checkpoint after it.
	if n.saved.Data != nil {
		oldest = n.saved.Tick + 1
	}
	for _, l := range n.mesh.Links {
		if l.Peer.sender != nil {
			oldest = min(oldest, l.Peer.sender.Tick+1)
		}
		if n.checks(l) {
			oldest = min(oldest, l.Peer.Checked)
		}
		if n.checkedAgainst(l) {
			oldest = min(oldest, l.Peer.compared)
		}
	}
	return oldest
}

func (n *node) compare() {
	if n.probing() {
		n.inquire()
	}
	if n.probe != nil || n.err != nil || n.ended {
		return
	}
	for _, l := range n.mesh.Links {
		p := &l.Peer
		if len(p.Sums) == 0 || !n.checkedAgainst(l) {
			continue
		}
		for i, theirs := range p.Sums {
			tick := p.SumsAt + uint64(i)*n.line.Every
			ours, ok := n.line.Sum(tick)
			if !ok || tick < p.compared {
				continue
			}
			if ours != theirs {
				n.beginProbe(l, &Desync{Tick: tick, Ours: ours, Theirs: theirs})
				return
			}
			p.compared = tick + 1
		}
	}
}

func (n *node) beginProbe(l *peer, report *Desync) {
	report.Peer, report.Players = l.Addr, slices.Collect(l.Players.All())
	n.probe = &probe{report: report, peer: l.ID, theirs: transfer.Exactly(report.Tick), hopeAt: n.now, since: n.now}
	n.probe.ours, report.trouble = n.save(report.Tick)
	report.ours = n.probe.ours.Data
	n.ready = false
}

// inquire ends the probe once we have the peer's world and it has ours, since a
// program is likely to exit as soon as it has the report.
func (n *node) inquire() {
	p := n.probe
	asked := slices.ContainsFunc(n.mesh.Links, func(l *peer) bool { return l.Peer.Wants && l.Peer.Want.Exact && n.lively(l) })
	const longest = 2 * time.Minute // ample for the largest save
	switch {
	case n.now-p.since > longest:
	case !p.fetched() && n.now-p.hopeAt < n.timeout:
		return
	case p.fetched() && (asked || n.now-p.hopeAt < quiet):
		return
	}
	if theirs, ok := p.theirs.Done(); ok {
		p.report.theirs = theirs.Data
	} else if p.report.trouble == nil {
		p.report.trouble = fmt.Errorf("%s did not send its world", p.report.Peer)
	}
	if p.report.trouble == nil {
		p.report.Differences, p.report.trouble = n.diff(p.report.ours, p.report.theirs)
	}
	n.fail(p.report)
}

func (n *node) diff(ours, theirs []byte) ([]biota.Difference, error) {
	var worlds [2]*biota.World
	for i, data := range [][]byte{ours, theirs} {
		worlds[i] = n.world.Clone() // for its services, which OnLoad may use
		if _, err := save.Read(bytes.NewReader(data), worlds[i]); err != nil {
			return nil, err
		}
	}
	return biota.Diff(worlds[0], worlds[1]), nil
}
