package inspect

import (
	"slices"
	"strings"

	"github.com/biota/biota/ptr"
)

// pointerList is a page of the values that package ptr is tracking, oldest first.
type pointerList struct {
	Total  int             `json:"total"`
	Owners int             `json:"owners"`
	Values []*pointerValue `json:"values"`
}

type pointerValue struct {
	Type   string         `json:"type"`
	Serial uint64         `json:"serial"`
	Owners int            `json:"owners"`
	Sites  []*pointerSite `json:"sites"`
}

// pointerSite is the owners that one stack made, so that a leak in a loop is one line.
type pointerSite struct {
	Stack string `json:"stack"`
	Cache bool   `json:"cache"`
	Count int    `json:"count"`
}

// pointers needs no visit to the world, since ptr has a lock of its own.
func (r *request) pointers() (pointerList, error) {
	offset, err := r.offset()
	if err != nil {
		return pointerList{}, err
	}
	var out pointerList
	values, bySerial := []*pointerValue{}, map[uint64]*pointerValue{}
	query := strings.ToLower(r.form.Get("q"))
	for _, o := range ptr.Live() {
		if !strings.Contains(strings.ToLower(o.Type+"\n"+o.Stack), query) {
			continue
		}
		v := bySerial[o.Value]
		if v == nil {
			v = &pointerValue{Type: o.Type, Serial: o.Value}
			bySerial[o.Value], values = v, append(values, v)
		}
		i := slices.IndexFunc(v.Sites, func(s *pointerSite) bool { return s.Stack == o.Stack && s.Cache == o.Cache })
		if i < 0 {
			i, v.Sites = len(v.Sites), append(v.Sites, &pointerSite{Stack: o.Stack, Cache: o.Cache})
		}
		v.Sites[i].Count++
		v.Owners++
		out.Owners++
	}
	out.Total, out.Values = len(values), values[min(offset, len(values)):min(offset+pageRows, len(values))]
	return out, nil
}
