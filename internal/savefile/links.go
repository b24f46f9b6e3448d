package savefile

import (
	"cmp"
	"iter"
	"slices"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// Link is a handle in one object that leads, or once led, to another.
type Link struct {
	From, To plan.ID
	Path     string // within From, as in .Bullets[2]
	Strong   bool
}

// LinksFrom returns the handles in a live object that are not nil, dead ones
// included, in the order of their encoding.
func (d *Document) LinksFrom(id plan.ID) (links []Link) {
	v, ok := d.Object(id)
	if !ok {
		return nil
	}
	var path view.Path
	v.eachHandle(&path, func(h Value) { links = append(links, Link{id, h.ID(), path.String(), h.Type.Strong}) })
	return links
}

// eachHandle visits the handles that are not nil, with path leading to each. It
// does not use [view.Walk], which allocates for each part, because [Document.Links]
// runs it over every object.
func (v Value) eachHandle(path *view.Path, visit func(Value)) {
	browser.Unwind()
	switch kind := v.Type.Kind; {
	case !v.Type.Handles || v.PartsAreEmpty() || v.IsNil():
	case kind == plan.Handle:
		visit(v)
	case kind == plan.Pointer || kind == plan.Interface:
		v.Elem().eachHandle(path, visit)
	default:
		for part := range v.Parts {
			if kind == plan.Struct && !part.Type.Handles {
				continue
			}
			*path = append(*path, part.viewStep())
			if kind == plan.Map {
				part.Key.eachHandle(path, visit)
			}
			part.eachHandle(path, visit)
			*path = (*path)[:len(*path)-1]
		}
	}
}

// Links finds the handles that lead to an object. It takes 16 bytes for each
// handle in the document.
type Links struct {
	doc   *Document
	edges []edge // sorted
}

type edge struct{ to, from plan.ID }

func (e edge) compare(o edge) int {
	return cmp.Or(cmp.Compare(e.to, o.to), cmp.Compare(e.from, o.from))
}

// Links walks every object, so keep the result.
func (d *Document) Links() *Links {
	l := &Links{doc: d}
	var path view.Path
	for _, t := range d.Tables {
		if !t.Type.Handles {
			continue
		}
		for slot := range t.Live {
			t.At(slot).eachHandle(&path, func(h Value) { l.edges = append(l.edges, edge{h.ID(), t.ID(slot)}) })
		}
	}
	slices.SortFunc(l.edges, edge.compare)
	l.edges = slices.Compact(l.edges)
	return l
}

// To yields the handles to id, by their holders' IDs. The strong ones are its
// owners, beside the world if [Document.Held], and the rest its referrers.
func (l *Links) To(id plan.ID) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		i, _ := slices.BinarySearchFunc(l.edges, edge{to: id}, edge.compare)
		for ; i < len(l.edges) && l.edges[i].to == id; i++ {
			for _, link := range l.doc.LinksFrom(l.edges[i].from) {
				if link.To == id && !yield(link) {
					return
				}
			}
		}
	}
}
