package inspect

import "slices"

// cycleList is a page of the groups of objects that own each other, leaks first.
type cycleList struct {
	Total   int     `json:"total"`
	Leaks   int     `json:"leaks"`
	Cycles  []cycle `json:"cycles"`
	Drifted bool    `json:"drifted"`
}

type cycle struct {
	Size   int     `json:"size"`
	Leaked bool    `json:"leaked"` // the world does not reach it
	Ring   []*link `json:"ring"`   // a shortest way round, which ends where it starts
}

func (r *request) cycles() (cycleList, error) {
	offset, err := r.offset()
	if err != nil {
		return cycleList{}, err
	}
	o, err := r.ownership(nil)
	if err != nil || len(o.groups) == 0 {
		return cycleList{Cycles: []cycle{}, Drifted: r.drifted}, err
	}
	var leaked, kept []int
	reached := o.reached()
	for i, members := range o.groups {
		if reached[members[0]] {
			kept = append(kept, i)
		} else {
			leaked = append(leaked, i)
		}
	}
	out := cycleList{Total: len(o.groups), Leaks: len(leaked), Cycles: []cycle{}, Drifted: r.drifted}
	var links []*link
	for _, i := range slices.Concat(leaked, kept)[min(offset, out.Total):min(offset+pageRows, out.Total)] {
		members := o.groups[i]
		c := cycle{len(members), !reached[members[0]], chain(o.ring(members[0]))}
		out.Cycles, links = append(out.Cycles, c), append(links, c.Ring...)
	}
	return out, r.describeLinks(links)
}
