package evolve

import (
	"fmt"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

func isList(t *savefile.Type) bool { return t.Kind == plan.Array || t.Kind == plan.Slice }

// listPlan converts an array or a slice to either.
type listPlan struct {
	*converter
	defaults savefile.Defaults
	elem     *converter
	own      []*converter // for each element of an array that has a default
	verbatim bool         // the elements keep their bytes
}

func (c *converter) list() step {
	src, dst := c.src.Elem, c.dst.Elem
	p := &listPlan{converter: c, defaults: c.to.PartDefaults(c.dst, c.outer), elem: c.part("[]", src, dst, nil)}
	p.verbatim = src.Sized && dst.Decl == nil && unchanged(src, dst) || src.MinSize+dst.MinSize == 0
	for i := 0; i < len(p.defaults) && !p.verbatim; i++ {
		p.own = append(p.own, c.part("[]", src, dst, p.defaults[i]))
	}
	if formOf(c.src) != formOf(c.dst) {
		c.noteConverted()
	}
	return p.convert
}

func (p *listPlan) convert(in []byte) (rest []byte, f *plan.Fault) {
	head := p.src.Len + 1
	if p.src.Kind == plan.Slice {
		head, in = savefile.Count(in)
	}
	have, want := max(head-1, 0), p.dst.Len
	if p.dst.Kind == plan.Slice {
		p.out, want = savefile.AppendCount(p.out, head), have
	}
	if f := p.room(want, p.dst.Elem.MinSize); f != nil {
		return nil, f
	}
	if in, f = p.elements(in, min(have, want)); f != nil {
		return nil, f
	}
	for i := have; i < want && f == nil; i++ {
		f = p.fill(p.dst.Elem, p.defaults.At(i))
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

func (p *listPlan) elements(in []byte, n int) (rest []byte, f *plan.Fault) {
	if p.verbatim {
		size := n * p.src.Elem.MinSize
		p.out = append(p.out, in[:size]...)
		return in[size:], nil
	}
	for i := range n {
		elem := p.elem
		if i < len(p.own) {
			elem = p.own[i]
		}
		if in, f = elem.run(in); f != nil {
			return nil, f.In(index(i))
		}
	}
	return in, nil
}

func index(i int) string { return fmt.Sprintf("[%d]", i) }

// entries leaves the keys in their old order, which the decoder does not mind.
func (c *converter) entries() step {
	key, elem := c.part("[]", c.src.Key, c.dst.Key, nil), c.part("[]", c.src.Elem, c.dst.Elem, nil)
	return func(in []byte) (rest []byte, f *plan.Fault) {
		head, in := savefile.Count(in)
		c.out = savefile.AppendCount(c.out, head)
		for range head - 1 {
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
func (c *converter) pointer() step {
	src, dst, outer := c.src, c.dst, c.outer
	from, to := src.Kind == plan.Pointer, dst.Kind == plan.Pointer
	if from {
		src = src.Elem
	}
	if to {
		dst, outer = dst.Elem, c.to.PartDefaults(dst, outer).At(0)
	}
	if from != to {
		c.noteConverted()
	}
	elem := c.part("", src, dst, outer)
	return func(in []byte) ([]byte, *plan.Fault) {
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
		return in, c.fill(dst, outer)
	}
}

// dynamic converts an interface, with a step for each type met in it.
func (c *converter) dynamic() step {
	cases := map[int]step{}
	return func(in []byte) ([]byte, *plan.Fault) {
		tag, in := savefile.Count(in)
		if tag == 0 {
			c.out = append(c.out, 0)
			return in, nil
		}
		if cases[tag] == nil {
			cases[tag] = c.held(tag)
		}
		return cases[tag](in)
	}
}

func (c *converter) held(oldTag int) step {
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
		return refuse(misfit("%s holds a %s in the file, which no longer implements %s: give it the methods, or load with save.DropTypes(%[2]q)",
			c.path, old.Name, c.dst.Plan.Go))
	}
	return refuse(misfit("%s holds a %s in the file, which is not a value type of the schema: %s", c.path, old.Name, savefile.TypeRemedy(old.Name)))
}
