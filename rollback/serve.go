package rollback

import (
	"bytes"
	"fmt"
	"time"

	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/save"
)

type serving struct {
	saved  transfer.Save // the latest, shared by all who ask at about the same time
	saveAt time.Duration // no new one before this, as each costs a rollback
}

// serve sends pieces of the state to the peers that ask for it.
func (n *node) serve() {
	for _, l := range n.mesh.Links {
		p := &l.Peer
		if !p.Wants || n.ended || !n.loaded || p.Line != n.view.Line || !n.up(l) {
			p.sender = nil
			continue
		}
		if p.sender == nil || !suits(p.sender.Save, &p.Want) {
			state, ok := n.stateFor(&p.Want)
			if p.sender = nil; !ok {
				continue
			}
			p.sender = &transfer.Sender{Save: state}
		}
		for n.lively(l) {
			piece, ok := p.sender.Next(n.now, l.RoundTrip*5/4+60*time.Millisecond, &p.Want)
			if !ok {
				break
			}
			n.body = piece.Append(n.body[:0])
			n.mesh.Send(l, n.body)
		}
	}
	if n.now > n.saveAt+quiet {
		n.saved = transfer.Save{}
	}
}

func suits(s transfer.Save, w *wire.Want) bool {
	return s.Data != nil && (s.Tick == w.Tick || s.Tick > w.Tick && !w.Exact)
}

func (n *node) stateFor(w *wire.Want) (transfer.Save, bool) {
	if n.probe != nil && w.Exact && suits(n.probe.ours, w) {
		return n.probe.ours, true
	}
	if suits(n.saved, w) {
		return n.saved, true
	}
	tick := n.line.Confirmed()
	if w.Exact {
		tick = w.Tick
	}
	if n.now < n.saveAt || tick < w.Tick {
		return transfer.Save{}, false
	}
	n.saveAt = n.now + quiet/2
	state, err := n.save(tick)
	if err != nil {
		n.saveAt = n.now + n.timeout
		n.notices = append(n.notices, Notice{Kind: SaveFailed, Tick: tick, Err: fmt.Errorf("rollback: %w", err)})
	}
	n.saved = state
	return state, err == nil
}

// save returns the world as it was at a confirmed tick.
func (n *node) save(tick uint64) (transfer.Save, error) {
	var buf bytes.Buffer
	var err error
	switch {
	case !n.line.Visit(tick, func() { err = save.Write(&buf, n.world, save.Compress()) }):
		return transfer.Save{}, fmt.Errorf("the state of tick %d is no longer held", tick)
	case err != nil:
		return transfer.Save{}, fmt.Errorf("cannot save the state of tick %d: %w", tick, err)
	case buf.Len() > wire.MaxSave:
		return transfer.Save{}, fmt.Errorf("the state takes %d bytes compressed, and at most %d can be sent: "+
			"tag what can be rebuilt with `biota:\"-\"`", buf.Len(), wire.MaxSave)
	}
	return transfer.Save{Tick: tick, Data: buf.Bytes()}, nil
}
