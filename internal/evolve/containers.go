package evolve

import (
	"fmt"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/view"
)

func isList(t *savefile.Type) bool { return t.Kind == plan.Array || t.Kind == plan.Slice }

// isGrid reports whether one of the game's types is a Grid, or its Cells.
func isGrid(t *savefile.Type) bool { return t.Plan != nil && t.Plan.Kind == plan.Grid }

// listConverter converts an array or a slice to either.
type listConverter struct {
	*converter
	defaults   savefile.Defaults
	elem       *converter
	perElement []*converter // for each element of an array that has a default
	verbatim   bool         // the elements keep their bytes
}

func (c *converter) list() convertFunc {
	src, dst := c.src.Elem, c.dst.Elem
	p := &listConverter{converter: c, defaults: c.to.PartDefaults(c.dst, c.inherited), elem: c.part("[]", src, dst, nil)}
	p.verbatim = src.Sized && dst.Decl == nil && unchanged(src, dst) || src.MinSize+dst.MinSize == 0
	for i := 0; i < len(p.defaults) && !p.verbatim; i++ {
		p.perElement = append(p.perElement, c.part("[]", src, dst, p.defaults[i]))
	}
	if formOf(c.src) != formOf(c.dst) {
		c.noteConverted()
	}
	return p.convert
}

func (p *listConverter) convert(in []byte) (rest []byte, f *plan.Fault) {
	browser.Unwind()
	prefix := p.src.Len + 1
	if p.src.Kind == plan.Slice {
		prefix, in = savefile.Count(in)
	}
	have, want := max(prefix-1, 0), p.dst.Len
	if p.dst.Kind == plan.Slice {
		p.out, want = savefile.AppendCount(p.out, prefix), have
	}
	if f := p.checkBudget(want, p.dst.Elem.MinSize); f != nil {
		return nil, f
	}
	if in, f = p.elements(in, min(have, want)); f != nil {
		return nil, f
	}
	for i := have; i < want && f == nil; i++ {
		f = p.appendDefault(p.dst.Elem, p.defaults.At(i))
	}
	for i := want; i < have && p.src.Elem.MinSize > 0; i++ {
		var v savefile.Value
		if v, in = p.doc.Schema.Cut(p.src.Elem, in); v.IsZero() {
			continue
		}
		if !p.changes.AllowUnknown {
			return nil, plan.Faultf("holds %v, past the end of the array of %d: lengthen the array, or use biota.Migrate", v, want).In(index(i))
		}
		p.changes.Note(savefile.Dropped, fmt.Sprintf("%s[%d:]", p.path, want))
	}
	return in, f
}

func (p *listConverter) elements(in []byte, n int) (rest []byte, f *plan.Fault) {
	if p.verbatim {
		size := n * p.src.Elem.MinSize
		p.out = append(p.out, in[:size]...)
		return in[size:], nil
	}
	for i := range n {
		elem := p.elem
		if i < len(p.perElement) {
			elem = p.perElement[i]
		}
		if in, f = elem.run(in); f != nil {
			step := view.Step{Index: i}
			if isGrid(p.dst) {
				step.Columns = p.columns
			}
			return nil, f.In(step.String())
		}
	}
	return in, nil
}

func index(i int) string { return fmt.Sprintf("[%d]", i) }

// entries converts a map. It leaves the keys in their old order, since the decoder
// takes any.
func (c *converter) entries() convertFunc {
	key, elem := c.part("[]", c.src.Key, c.dst.Key, nil), c.part("[]", c.src.Elem, c.dst.Elem, nil)
	return func(in []byte) (rest []byte, f *plan.Fault) {
		browser.Unwind()
		prefix, in := savefile.Count(in)
		c.out = savefile.AppendCount(c.out, prefix)
		for range prefix - 1 {
			entry := in
			if in, f = key.run(in); f == nil {
				in, f = elem.run(in)
			}
			if f != nil {
				v, _ := c.doc.Schema.Cut(c.src.Key, entry)
				return nil, f.In("[" + v.String() + "]")
			}
		}
		return in, nil
	}
}

// pointer converts where either side is a pointer, or both.
func (c *converter) pointer() convertFunc {
	src, dst, inherited := c.src, c.dst, c.inherited
	from, to := src.Kind == plan.Pointer, dst.Kind == plan.Pointer
	if from {
		src = src.Elem
	}
	if to {
		dst, inherited = dst.Elem, c.to.PartDefaults(dst, inherited).At(0)
	}
	if from != to {
		c.noteConverted()
	}
	elem := c.part("", src, dst, inherited)
	return func(in []byte) ([]byte, *plan.Fault) {
		browser.Unwind()
		present := byte(1)
		if from {
			present, in = in[0], in[1:]
		}
		if to {
			c.out = append(c.out, present)
		}
		switch {
		case present == 1:
			return elem.run(in)
		case to:
			return in, nil
		}
		return in, c.appendDefault(dst, inherited)
	}
}

// iface converts an interface, with a function for each concrete type found in it.
func (c *converter) iface() convertFunc {
	cases := map[int]convertFunc{}
	return func(in []byte) ([]byte, *plan.Fault) {
		browser.Unwind()
		tag, in := savefile.Count(in)
		if tag == 0 {
			c.out = append(c.out, 0)
			return in, nil
		}
		if cases[tag] == nil {
			cases[tag] = c.concrete(tag)
		}
		return cases[tag](in)
	}
}

func (c *converter) concrete(oldTag int) convertFunc {
	old, src := c.doc.Schema.TagDecl(oldTag), c.doc.Schema.Tagged(oldTag)
	d, tag := c.successors[old], 0
	if d != nil && d.Role == plan.Value {
		// A type whose methods have moved to *T is now held by pointer.
		tag = d.Tag(src != old.Type || !c.dst.Allows(d.Tag(false)))
	}
	switch {
	case c.dst.Allows(tag):
		value := c.part("", src, c.to.Tagged(tag), nil)
		return func(in []byte) ([]byte, *plan.Fault) {
			c.out = savefile.AppendCount(c.out, tag)
			return value.run(in)
		}
	case c.changes.MayDropType(old.Name):
		return func(in []byte) ([]byte, *plan.Fault) {
			_, rest := c.doc.Schema.Cut(src, in)
			c.out = append(c.out, 0)
			return rest, nil
		}
	case tag != 0:
		return failWith(schemaErrorf("%s holds a %s in the file, which no longer implements %s: give it the methods, or load with save.DropTypes(%[2]q)",
			c.path, old.Name, c.dst.Plan.Go))
	}
	return failWith(schemaErrorf("%s holds a %s in the file, which is not a value type of the schema: %s", c.path, old.Name, savefile.TypeRemedy(old.Name)))
}
