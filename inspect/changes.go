package inspect

// The list of changes compares two states slot by slot, matching types by name. That
// may take longer than one Poll allows, so a comparison records the type and slot
// that it has reached, and resumes there in the next visit to the world.

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/store"
	"github.com/biota/biota/internal/view"
)

const maxFieldChanges = 12

// changeList is what differs between a state and the one that it is compared with.
type changeList struct {
	Label  string `json:"label"`
	Before string `json:"before"` // empty if there is nothing to compare with

	World   []fieldChange  `json:"world"`
	Counts  map[string]int `json:"counts"` // by kind
	Total   int            `json:"total"`  // of the kind asked for
	Objects []objectChange `json:"objects"`
	Drifted bool           `json:"drifted"`
}

type objectChange struct {
	objectLabel
	Kind   string        `json:"kind"`
	Fields []fieldChange `json:"fields"`
	More   bool          `json:"more"`
}

type fieldChange struct {
	Path string  `json:"path"`
	Was  display `json:"was"`
	Now  display `json:"now"`
}

func (r *request) changes() (changeList, error) {
	c := comparison{request: r, list: changeList{Counts: map[string]int{}, Objects: []objectChange{}}, kind: r.form.Get("kind")}
	var err error
	c.offset, err = r.offset()
	for !c.done && err == nil {
		err = r.visitWorld(func(m statePair, deadline time.Time) (err error) {
			if m.before == nil && c.list.Before != "" {
				if m, err = r.catchUp(c.list.Before); err != nil {
					return err
				}
			}
			c.resume(m, deadlineTimer{deadline: deadline})
			return nil
		})
		c.count()
	}
	c.list.Drifted = r.drifted
	return c.list, err
}

// catchUp moves on to the newest state. A comparison needs it a tick sooner than
// other requests do, since the history drops the earlier of its two states first.
func (r *request) catchUp(dropped string) (statePair, error) {
	if r.asked {
		return statePair{}, errorWithStatus(http.StatusGone, "%s left the history while it was being compared: pause the game, or choose a later tick", dropped)
	}
	_, r.key = r.timeline.span()
	r.drifted = true
	return r.timeline.at(r.key)
}

// comparison goes through the slots of two states, over several visits.
type comparison struct {
	request *request
	list    changeList
	kind    string // the only one to list, if any
	offset  int

	names []string // of the types that are left
	slot  uint32
	done  bool

	// The changes of this visit. Whether a large object has changed is known only afterwards,
	// so the next change's place in the list lies between earliest and latest.
	found            []*foundChange
	earliest, latest int
}

type foundChange struct {
	kind  string
	entry *objectChange // nil if it cannot fall on the page
	none  bool          // the object turned out to be the same
}

// side is one type in one state. Its number is 0 if the state lacks the type.
type side struct {
	source
	number int
}

func newSide(s source, name string) side {
	if number := typeNumber(s, name); number != 0 && !s.types()[number-1].foreign {
		return side{s, number}
	}
	return side{source: s}
}

func (s side) slots() int {
	if s.number == 0 {
		return 0
	}
	live, _ := s.live(s.number)
	return 64 * len(live)
}

func (s side) at(slot uint32) (id plan.ID, state uint32) {
	if s.number == 0 {
		return 0, store.Dead
	}
	state = s.state(s.number, slot)
	return plan.MakeID(s.number, slot, state&store.GenMask), state
}

func (c *comparison) resume(m statePair, timer deadlineTimer) {
	if c.list.Label == "" {
		c.start(m)
	}
	for ; len(c.names) > 0 && m.before != nil; c.names, c.slot = c.names[1:], 0 {
		before, now := newSide(m.before, c.names[0]), newSide(m.now, c.names[0])
		for slots := uint32(max(before.slots(), now.slots())); c.slot < slots; {
			c.compare(m, before, now, c.slot)
			if c.slot++; timer.expired() {
				return
			}
		}
	}
	c.done = true
}

func (c *comparison) start(m statePair) {
	c.list.Label, c.list.Before = m.label, m.beforeName
	if m.before == nil {
		return
	}
	for _, t := range slices.Concat(m.before.types(), m.now.types()) {
		c.names = append(c.names, t.name)
	}
	slices.Sort(c.names)
	c.names = slices.Compact(c.names)
	c.list.World = slices.Concat(
		otherChange("tick", m.before.tick(), m.now.tick()),
		otherChange("random state", m.before.random(), m.now.random()))
}

// otherChange describes a difference that is in no field, if there is one.
func otherChange[T comparable](what string, was, now T) []fieldChange {
	if was == now {
		return nil
	}
	return []fieldChange{{what, display{Kind: kindNames[view.Other], Text: fmt.Sprint(was)}, display{Kind: kindNames[view.Other], Text: fmt.Sprint(now)}}}
}

func (c *comparison) compare(m statePair, before, now side, slot uint32) {
	oldID, oldState := before.at(slot)
	id, state := now.at(slot)
	wasLive, isLive := oldState&store.Dead == 0, state&store.Dead == 0
	switch {
	case wasLive && isLive && id.Gen() == oldID.Gen():
		c.compareObject(m, id, now.value(id), before.value(oldID),
			otherChange("owned by the world", oldState&store.WorldOwned != 0, state&store.WorldOwned != 0))
	case wasLive || isLive:
		if wasLive {
			if o := c.add("destroyed", before, oldID, true).entry; o != nil {
				o.Fields = []fieldChange{{"", show(before.value(oldID)), absent}}
				o.markDead(m)
			}
		}
		if isLive {
			if o := c.add("created", now, id, true).entry; o != nil {
				o.Fields = []fieldChange{{"", absent, show(now.value(id))}}
				o.markDead(m)
			}
		}
	case oldState != state && before.number != 0 && now.number != 0:
		// An object came and went, which decides the next one's handle.
		if o := c.add("reused", now, id, true).entry; o != nil {
			o.Fields = otherChange("free slot's generation", oldID.Gen(), id.Gen())
		}
	}
}

// compareObject takes an object that both states have, and any change that is in no field.
func (c *comparison) compareObject(m statePair, id plan.ID, is, was view.Value, others []fieldChange) {
	certain := len(others) > 0
	if !certain {
		if sameAddress(is, was) {
			return
		}
		if certain = !isLarge(is) && !isLarge(was); certain && !differs(is, was) {
			return
		}
	}
	change := c.add("modified", m.now, id, certain)
	o := change.entry
	if o == nil {
		if !certain {
			c.request.examine(m, is, was, func(is, was view.Value) { change.none = !differs(is, was) }, nil)
		}
		return
	}
	o.Fields = others
	c.request.examine(m, is, was, func(is, was view.Value) {
		differences(is, was, func(path view.Path, is, was view.Value) bool {
			if o.More = len(o.Fields) == maxFieldChanges; !o.More {
				o.Fields = append(o.Fields, fieldChange{shortPath(path), showOrAbsent(was), showOrAbsent(is)})
			}
			return !o.More
		})
		change.none = len(o.Fields) == 0
	}, o.markDead)
}

func (o *objectChange) markDead(m statePair) {
	for i := range o.Fields {
		o.Fields[i].Was.markDead(m.before)
		o.Fields[i].Now.markDead(m.now)
	}
}

// add notes a change, or if it is not certain an object that may have changed.
func (c *comparison) add(kind string, s source, id plan.ID, certain bool) *foundChange {
	change := &foundChange{kind: kind}
	c.found = append(c.found, change)
	if c.kind != "" && c.kind != kind {
		return change
	}
	if c.latest >= c.offset && c.earliest < c.offset+pageRows {
		change.entry = &objectChange{objectLabel: describe(s, id), Kind: kind}
	}
	if c.latest++; certain {
		c.earliest++
	}
	return change
}

// count moves a visit's changes to the list, once they are all certain.
func (c *comparison) count() {
	list := &c.list
	for _, change := range c.found {
		if change.none {
			continue
		}
		if list.Counts[change.kind]++; c.kind != "" && c.kind != change.kind {
			continue
		}
		if list.Total++; list.Total > c.offset && len(list.Objects) < pageRows {
			list.Objects = append(list.Objects, *change.entry)
		}
	}
	c.found, c.earliest, c.latest = c.found[:0], list.Total, list.Total
}
