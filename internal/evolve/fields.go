package evolve

import (
	"slices"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// structConverter converts a struct's fields in the file's order, and then puts them
// in the game's.
type structConverter struct {
	*converter
	parts    []*converter // for each field in the file; nil to leave it out
	sources  []int        // for each of the game's, its index in the file or -1
	defaults [][]byte     // for those at -1
	inOrder  bool
}

func (c *converter) fields() convertFunc {
	p := &structConverter{converter: c, parts: make([]*converter, len(c.src.Fields)), defaults: make([][]byte, len(c.dst.Fields))}
	inherited := c.to.PartDefaults(c.dst, c.inherited)
	for i, field := range c.dst.Fields {
		at, path := sourceOf(c.src, field), c.path+"."+field.Name
		p.sources = append(p.sources, at)
		if at < 0 {
			var err error
			if p.defaults[i], err = c.to.AppendDefault(nil, field.Type, inherited.At(i), c.budget); err != nil {
				return failWith(err)
			}
			c.changes.Note(savefile.Defaulted, path)
			continue
		}
		old := c.src.Fields[at]
		if old.Name != field.Name {
			c.changes.Note(savefile.Renamed, c.path+"."+old.Name+" to "+field.Name)
		}
		p.parts[at] = c.part("."+field.Name, old.Type, field.Type, inherited.At(i))
	}
	for i, old := range c.src.Fields {
		if p.parts[i] != nil || old.Type.MinSize == 0 || c.changes.MayDropField(c.dst, c.path, old.Name) {
			continue
		}
		if at := c.dst.FieldIndex(old.Name); at >= 0 && p.sources[at] >= 0 {
			return failWith(schemaErrorf("%s has both %s and %s in the file, and only one can become %s: join them with biota.Migrate, or %s",
				c.path, c.src.Fields[p.sources[at]].Name, old.Name, c.dst.Fields[at].Name, savefile.DropRemedy(c.typeName, c.path, old.Name)))
		}
		return failWith(schemaErrorf("%s.%s is in the file but not in the type: %s", c.path, old.Name, savefile.FieldRemedy(c.typeName, c.path, old.Name)))
	}
	p.inOrder = slices.IsSorted(p.sources) && !slices.Contains(p.sources, -1)
	return p.convert
}

// sourceOf finds a field in the file by its name, or else by an earlier one.
func sourceOf(src *savefile.Type, field savefile.Field) int {
	for _, name := range append([]string{field.Name}, field.Was...) {
		if at := src.FieldIndex(name); at >= 0 {
			return at
		}
	}
	return -1
}

func (p *structConverter) convert(in []byte) (rest []byte, f *plan.Fault) {
	browser.Unwind()
	start, base := len(p.out), len(p.ends)
	p.ends = append(p.ends, 0)
	if isGrid(p.dst) {
		p.columns, _ = savefile.Value{Schema: p.doc.Schema, Type: p.src, Data: in}.GridWidth()
	}
	for i, part := range p.parts {
		if part == nil {
			_, in = p.doc.Schema.Cut(p.src.Fields[i].Type, in)
		} else if in, f = part.run(in); f != nil {
			return nil, f.In("." + p.dst.Fields[slices.Index(p.sources, i)].Name)
		}
		p.ends = append(p.ends, len(p.out)-start)
	}
	ends := p.ends[base:]
	p.ends = p.ends[:base]
	if p.inOrder {
		return in, nil
	}
	p.scratch = append(p.scratch[:0], p.out[start:]...)
	p.out = p.out[:start]
	for i, at := range p.sources {
		if at < 0 {
			p.out = append(p.out, p.defaults[i]...)
		} else {
			p.out = append(p.out, p.scratch[ends[at]:ends[at+1]]...)
		}
	}
	return in, p.checkBudget(0, 0)
}
