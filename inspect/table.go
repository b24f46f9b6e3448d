package inspect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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
	More    bool     `json:"more"` // the search stopped counting at Total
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
	name, terms, sortBy := r.form.Get("type"), parseQuery(r.form.Get("q")), r.form.Get("sort")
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
			if err := page.setColumns(name, m.now.value(id), append(terms, term{path: sortBy})); err != nil || !plain {
				return err
			}
			break
		}
		for slot := range live.after(offset) {
			if id, _ := idInSlot(m.now, number, slot); page.add(m, id) == pageRows {
				break
			}
		}
		return nil
	})
	if err != nil || plain {
		return page, err
	}
	ids, err := r.search(&page, name, terms, sortBy, offset)
	if err != nil {
		return page, err
	}
	err = r.visitEach(len(ids), func(m statePair, i int) { page.add(m, ids[i]) })
	return page, err
}

func (p *tablePage) setColumns(name string, sample view.Value, terms []term) error {
	for path, f := range fields(sample) {
		if len(p.Columns) < maxColumns {
			p.Columns = append(p.Columns, column{f.Field, path, typeName(f.Value)})
		}
	}
	for _, t := range terms {
		if err := checkField(name, sample, t.path); err != nil {
			return err
		}
	}
	return nil
}

// add appends an object's row, if it is still there, and counts the rows.
func (p *tablePage) add(m statePair, id plan.ID) int {
	now, before := find(m.now, id), m.findBefore(id)
	if now == nil {
		return len(p.Rows)
	}
	out := row{ID: nameOf(m.now, id), New: m.before != nil && before == nil, Cells: make([]cell, 0, len(p.Columns))}
	var former map[string]view.Value
	if before != nil && !identical(before, now) {
		former = map[string]view.Value{}
		for path, f := range fields(before) {
			former[path] = f.Value
		}
	}
	for path, f := range fields(now) {
		if len(out.Cells) == len(p.Columns) {
			break
		}
		c := cell{Changed: former != nil && differs(f.Value, former[path])}
		if c.Kind = kindNames[f.Value.Kind()]; f.Value.Kind() == view.Handle {
			c.display = show(m.now, f.Value)
		} else {
			c.Text = summary(f.Value, 0)
		}
		out.Cells = append(out.Cells, c)
	}
	p.Rows = append(p.Rows, out)
	return len(p.Rows)
}

// hit is an object that a search found, with what it sorts by.
type hit struct {
	id     plan.ID
	number float64
	text   string
}

// search counts the matches into page, and returns the page of them at an offset.
func (r *request) search(page *tablePage, typeName string, terms []term, sortBy string, offset int) (ids []plan.ID, err error) {
	var hits []hit
	if sortBy != "" {
		hits = make([]hit, 0, page.Total) // here, rather than in the game's time
	}
	visited := 0
	err = r.scan(func(t objectType) bool { return t.name == typeName }, func(s source, id plan.ID, _ bool) bool {
		visited++
		if page.More = sortBy == "" && len(hits) > offset+pageRows && visited > countedObjects; page.More {
			return false
		}
		object := s.value(id)
		if !slices.ContainsFunc(terms, func(t term) bool { return !t.matches(s, id, object) }) {
			hits = append(hits, newHit(id, object, sortBy))
		}
		return true
	})
	if sortBy != "" {
		sign := 1
		if r.form.Get("order") == "down" {
			sign = -1
		}
		slices.SortFunc(hits, func(a, b hit) int {
			return cmp.Or(sign*cmp.Compare(a.number, b.number), sign*strings.Compare(a.text, b.text), cmp.Compare(a.id, b.id))
		})
	}
	page.Total = len(hits)
	for _, h := range hits[min(offset, len(hits)):min(offset+pageRows, len(hits))] {
		ids = append(ids, h.id)
	}
	return ids, err
}

func newHit(id plan.ID, object view.Value, sortBy string) hit {
	h := hit{id: id}
	if sortBy == "" {
		return h
	}
	v := descend(object, sortBy)
	// A struct such as a vector sorts by its first field.
	for depth := 0; v != nil && v.Kind() == view.Struct && v.DynamicType() == "" && depth < maxDepth; depth++ {
		v = view.PartAt(v, 0)
	}
	switch {
	case v == nil || v.Kind() == view.Nil:
	case v.Kind() == view.Number:
		h.number, _ = strconv.ParseFloat(v.Text(), 64)
	case v.Kind() == view.Slice || v.Kind() == view.Map:
		h.number = float64(v.Len())
	case v.Kind() == view.Handle:
		h.number = float64(handleOf(v).id >> plan.SlotShift)
	case v.Kind() == view.Struct:
		h.text = v.DynamicType()
	default:
		h.text = strings.ToLower(v.Text())
	}
	return h
}
