package plan

// A game cannot tag the fields of another module's type, so it is no help to list those
// that cannot be stored: there may be dozens. While the checker is inside such a type, it
// reports the first problem alone, at the last field that the game owns. It is back in the
// game's own fields if a generic type leads it to one of the game's structs.

import "reflect"

// foreignField is a place where one of the game's types holds another module's.
type foreignField struct {
	path     string
	typ      reflect.Type
	seen     map[*Type]bool
	reported bool
}

// enterStruct notes whose fields t has, and returns a function that undoes that.
func (c *checker) enterStruct(path string, t *Type) (leave func()) {
	outer := c.foreign
	switch pkg := declaredIn(t.Go); {
	case pkg == "": // a struct with no name belongs to what is round it
	case moduleOf(pkg) == c.module || moduleOf(pkg) == modules()[0]:
		c.foreign = nil
	case outer == nil:
		c.foreign = &foreignField{path: path, typ: t.Go, seen: map[*Type]bool{}}
	}
	return func() { c.foreign = outer }
}

// firstVisit reports whether t has yet to be checked here. Each foreign field is checked
// afresh, so that each gets its error.
func (c *checker) firstVisit(t *Type) bool {
	seen := c.seen
	if c.foreign != nil {
		seen = c.foreign.seen
	}
	first := !seen[t]
	seen[t] = true
	return first
}

// unstorable reports a field that cannot be state. what describes it, as in "a func".
func (c *checker) unstorable(path, what, format string, args ...any) {
	switch f := c.foreign; {
	case f == nil:
		c.fault(path, format, args...)
	case !f.reported:
		f.reported = true
		c.fault(f.path, "holds a %s, another module's type that cannot be copied or saved, since it has %s inside: "+
			"put it in a catalog with biota.NamesOnly and keep a biota.Def, tag the field `biota:\"-\"`, or keep it in a service", f.typ, what)
	}
}

// refuseIdentity refuses the types of identity.go.
func (c *checker) refuseIdentity(path string, g reflect.Type) bool {
	remedy := identityRemedy(g)
	if remedy != "" {
		c.unstorable(path, "a "+g.String(), "is %s", identityFault(g, remedy))
	}
	return remedy != ""
}
