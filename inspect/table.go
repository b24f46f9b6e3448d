package inspect

import (
	"cmp"
	"slices"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

const (
	pageRows   = 50
	maxColumns = 40
	// Once its page is full, a search goes on counting through this many objects.
	countedObjects = 20_000
)

// tablePage is one page of a type's objects.
type tablePage struct {
	Columns []column `json:"columns"`
	Rows    []row    `json:"rows"`
	Total   int      `json:"total"`
	More    bool     `json:"more"`           // the search stopped counting at Total
	Hint    string   `json:"hint,omitempty"` // about a search that may be misspelt
}

type column struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Type string `json:"type"`
}

type row struct {
	ID    string `json:"id"`
	New   bool   `json:"new,omitempty"`
	Cells []cell `json:"cells"`
}

type cell struct {
	display
	Changed bool `json:"changed,omitempty"`
}

func (r *request) table() (tablePage, error) {
	page := tablePage{Columns: []column{}, Rows: []row{}}
	offset, err := r.offset()
	if err != nil {
		return page, err
	}
	terms, err := parseQuery(r.form.Get("q"))
	if err != nil {
		return page, err
	}
	name, sortBy := r.form.Get("type"), r.form.Get("sort")
	f := filter{name, terms}
	plain := len(terms) == 0 && sortBy == ""
	err = r.visitOnce(func(m statePair) error {
		number := typeNumber(m.now, name)
		if number == 0 {
			return errNoType(name)
		}
		var live slotBits
		live, page.Total = m.now.live(number)
		for slot := range live.from(0) {
			id, _ := idInSlot(m.now, number, slot)
			sample := m.now.value(id)
			page.setColumns(sample)
			if _, dynamic, err := follow(sample, sortBy); err != nil && !dynamic {
				return f.explain(err)
			}
			break
		}
		if !plain {
			return nil
		}
		for slot := range live.after(offset) {
			if id, _ := idInSlot(m.now, number, slot); r.addRow(&page, m, id) == pageRows {
				break
			}
		}
		return nil
	})
	if err != nil || plain {
		return page, err
	}
	ids, err := r.search(&page, f, sortBy, offset)
	if err != nil {
		return page, err
	}
	err = r.visitEach(len(ids), func(m statePair, i int) { r.addRow(&page, m, ids[i]) })
	return page, err
}

func (p *tablePage) setColumns(sample view.Value) {
	for path, f := range fields(sample) {
		if len(p.Columns) < maxColumns {
			p.Columns = append(p.Columns, column{f.Field, cmp.Or(path, "."+soleField), typeName(f.Value)})
		}
	}
}

// addRow appends an object's row, if it is still there, and counts the rows.
func (r *request) addRow(p *tablePage, m statePair, id plan.ID) int {
	now, before := find(m.now, id), m.findBefore(id)
	if now == nil {
		return len(p.Rows)
	}
	cells := make([]cell, 0, len(p.Columns))
	for _, f := range fields(now) {
		if len(cells) == len(p.Columns) {
			break
		}
		cells = append(cells, newCell(m.now, f.Value))
	}
	if before != nil && !sameAddress(now, before) {
		r.examine(m, now, before, func(now, before view.Value) { markChanged(cells, now, before) }, nil)
	}
	p.Rows = append(p.Rows, row{ID: nameOf(m.now, id), New: m.before != nil && before == nil, Cells: cells})
	return len(p.Rows)
}

func newCell(s source, v view.Value) (c cell) {
	if v.Kind() == view.Handle {
		c.display = show(v)
		c.markDead(s)
	} else {
		c.Kind, c.Text, c.Name = kindName(v), summary(v, 0), constantName(v)
	}
	return c
}

func markChanged(cells []cell, now, before view.Value) {
	if identical(now, before) {
		return
	}
	former := map[string]view.Value{}
	for path, f := range fields(before) {
		former[path] = f.Value
	}
	for path, f := range fields(now) {
		if len(cells) == 0 {
			break
		}
		cells[0].Changed, cells = differs(f.Value, former[path]), cells[1:]
	}
}

// hit is an object that a search found.
type hit struct {
	id  plan.ID
	key sortKey
}

// search counts the matches into page, and returns the page of them at an offset.
func (r *request) search(page *tablePage, f filter, sortBy string, offset int) (ids []plan.ID, err error) {
	var hits []hit
	if sortBy != "" {
		hits = make([]hit, 0, page.Total) // here, rather than in the game's time
	}
	var bad error
	visited := 0
	err = r.scan(func(t objectType) bool { return t.name == f.typeName }, func(s source, id plan.ID, _ bool) bool {
		visited++
		if page.More = sortBy == "" && len(hits) > offset+pageRows && visited > countedObjects; page.More {
			return false
		}
		object := s.value(id)
		var ok bool
		if ok, bad = f.passes(s, object); !ok {
			return bad == nil
		}
		h := hit{id: id}
		if sortBy != "" {
			by, _, _ := follow(object, sortBy)
			h.key = newSortKey(by)
		}
		if !f.looksForText() {
			hits = append(hits, h)
			return true
		}
		name := nameOf(s, id)
		r.examine(statePair{}, object, nil, func(object, _ view.Value) {
			if f.holdsText(name, object) {
				hits = append(hits, h)
			}
		}, nil)
		return true
	})
	if err = cmp.Or(err, bad); err != nil {
		return nil, err
	}
	if page.Hint, err = f.finish(); err != nil {
		return nil, err
	}
	sign := 1
	if r.form.Get("order") == "down" {
		sign = -1
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(sign*a.key.compare(b.key), cmp.Compare(a.id, b.id)) })
	page.Total = len(hits)
	for _, h := range hits[min(offset, len(hits)):min(offset+pageRows, len(hits))] {
		ids = append(ids, h.id)
	}
	return ids, nil
}
