package inspect

import (
	"slices"

	"github.com/biota/biota/internal/plan"
)

const maxListed = 30

// relationsReply says why an object is alive, and who holds handles to it.
type relationsReply struct {
	// Why is "singleton", "world" if the world owns it, "owner" if the world owns the
	// start of Chain, "cycle" if only the cycle at the start of Chain keeps it,
	// "unowned" if the next sweep takes it, or "dead".
	Why   string  `json:"why"`
	Chain []*link `json:"chain"`

	Owners    linkList `json:"owners"`
	Referrers linkList `json:"referrers"`
	Graph     *diagram `json:"graph"`
	Drifted   bool     `json:"drifted"`
}

type linkList struct {
	Total int     `json:"total"`
	Links []*link `json:"links,omitempty"` // the first few
	last  plan.ID
}

// add counts each object once, given that its handles come together.
func (l *linkList) add(from plan.ID, to handle) {
	if from == l.last {
		return
	}
	if l.Total, l.last = l.Total+1, from; len(l.Links) < maxListed {
		l.Links = append(l.Links, &link{from: from, to: to})
	}
}

func (r *request) relations() (out relationsReply, err error) {
	var id plan.ID
	var alive, worldOwned, singleton bool
	err = r.visitOnce(func(m statePair) (err error) {
		if id, err = parseID(m.now, r.form.Get("id")); err == nil {
			_, worldOwned = idInSlot(m.now, id.Number(), id.Slot())
			alive, singleton = isAlive(m.now, id), m.now.types()[id.Number()-1].singleton
		}
		return err
	})
	if err != nil {
		return out, err
	}
	var targets []plan.ID
	var referrers chunkedList[plan.ID]
	var last plan.ID
	o, err := r.ownership(func(e edge) {
		if e.to == id {
			if e.from != last {
				referrers.add(e.from)
			}
			last = e.from
		} else if e.from == id && len(targets) < maxFan && !slices.Contains(targets, e.to) {
			targets = append(targets, e.to)
		}
	})
	if err != nil {
		return out, err
	}
	sorted := slices.Concat(referrers...)
	slices.Sort(sorted)
	for _, from := range sorted {
		out.Referrers.add(from, handle{id: id})
	}
	for _, e := range edgesFrom(o.ownedBy, id) {
		out.Owners.add(e.to, handle{id, true})
	}
	var ids []plan.ID
	switch {
	case !alive:
		out.Why = "dead"
	case singleton:
		out.Why = "singleton"
	case worldOwned:
		out.Why = "world"
	default:
		out.Why, ids = o.whyAlive(id)
	}
	slices.Sort(targets)
	out.Chain, out.Drifted = chain(ids), r.drifted
	out.Graph = newDiagram(o, id, out.Referrers.Links, targets)
	return out, r.describeLinks(slices.Concat(out.Chain, out.Owners.Links, out.Referrers.Links, out.Graph.links()))
}

// whyAlive explains an object that the world does not own itself.
func (o *ownership) whyAlive(id plan.ID) (why string, chain []plan.ID) {
	all := func(plan.ID) bool { return true }
	if chain = o.chainTo(id, o.isWorldOwned, all); chain != nil {
		return "owner", chain
	}
	if o.inCycle(id) {
		return "cycle", o.ring(id)
	}
	if chain = o.chainTo(id, o.inCycle, all); chain != nil {
		return "cycle", append(o.ring(chain[0]), chain[1:]...)
	}
	return "unowned", nil
}
