package plan

// Compile checks that every registered type can be copied, hashed and saved, and that
// ownership respects the ranks. It reports all the faults at once, each with the path
// of the field and a remedy.

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// checker gathers the faults of a schema.
type checker struct {
	*Schema
	faults  []error
	seen    map[*Type]bool // within one registered type
	module  string         // that of the registered type
	foreign *foreignField  // set while inside another module's type
}

func (c *checker) fault(where, format string, args ...any) {
	c.faults = append(c.faults, fmt.Errorf("biota: %s %s", where, fmt.Sprintf(format, args...)))
}

// check returns the schema's faults. If there are none, it freezes the catalogs.
func (s *Schema) check(decls []*Decl) []error {
	c := checker{Schema: s}
	if len(s.Objects) > MaxTypes {
		c.fault("the schema", "has %d object types, and the limit is %d: join some of them", len(s.Objects), MaxTypes)
	}
	c.names(decls)
	valuesHashes := c.catalogs()
	for _, d := range decls {
		for _, text := range d.Faults {
			c.fault(d.Name, "%s", text)
		}
		if k := d.Type.Kind; k == Pointer || k == Interface {
			c.fault(d.Name, "is registered as %s: register the struct type itself, not a pointer or an interface", d.Type.Go)
			continue
		}
		c.seen, c.module = map[*Type]bool{}, moduleOf(d.Type.Go.PkgPath())
		c.value(d.Name, d.Type)
		c.options(d)
		if d.Role != Value {
			c.seen = map[*Type]bool{}
			c.ownership(d, d.Name, d.Type)
		}
	}
	if c.faults == nil {
		for i, catalog := range s.Catalogs {
			catalog.freeze(valuesHashes[i])
		}
	}
	return c.faults
}

func (c *checker) names(decls []*Decl) {
	names, types := map[string]*Decl{}, map[*Type]*Decl{}
	for _, d := range decls {
		if first := types[d.Type]; first != nil {
			c.fault(d.Name, "registers %s, as %s does: register each type once", d.Type.Go, first.Name)
		}
		types[d.Type] = d
		for _, name := range append([]string{d.Name}, d.Was...) {
			switch first := names[name]; {
			case !isPrintable(name):
				c.fault(d.Type.Go.String(), "has the name %q: give it a name of printable text", name)
			case first != nil:
				c.fault(name, "is a duplicate name, of %s and of %s: give each type names of its own", first.Type.Go, d.Type.Go)
			}
			names[name] = d
		}
	}
}

func isPrintable(name string) bool {
	return name != "" && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

func (c *checker) options(d *Decl) {
	if d.Version < 1 {
		c.fault(d.Name, "has Version(%d): versions count from 1", d.Version)
	}
	for i, m := range d.Migrations {
		switch {
		case m.From < 1 || m.From >= d.Version:
			c.fault(d.Name, "migrates from version %d but is at version %d: migrate from an earlier one, or raise biota.Version", m.From, d.Version)
		case slices.ContainsFunc(d.Migrations[:i], func(o Migration) bool { return o.From == m.From }):
			c.fault(d.Name, "has two migrations from version %d: keep one", m.From)
		}
		c.value(fmt.Sprintf("%s(version %d)", d.Name, m.From), m.Old)
	}
	for _, f := range d.Type.Fields {
		for _, name := range d.Dropped {
			switch {
			case f.Skip:
			case name == f.Name:
				c.fault(d.Name+"."+f.Name, "is in the type and in biota.Dropped: remove it from one of them")
			case slices.Contains(f.Was, name):
				c.fault(d.Name+"."+f.Name, "is tagged was=%s, which is in biota.Dropped: keep the tag if it was renamed, and the option if not", name)
			}
		}
	}
	if d.Default != nil && c.faults == nil {
		encoder := Encoder{Schema: c.Schema}
		if _, f := encoder.Append(nil, d.Type, d.Default); f != nil {
			c.faults = append(c.faults, fmt.Errorf("biota: the default of %w", f.In(d.Name)))
		}
	}
}

func (c *checker) value(path string, t *Type) {
	if c.refusePtrOwner(path, t.Go) || c.refuseIdentity(path, t.Go) {
		return
	}
	if t.Kind == Struct {
		defer c.enterStruct(path, t)()
	}
	if (t.Kind == Struct || t.Elem != nil && t.Go.Name() != "" && !t.Kind.IsContainer()) && !c.firstVisit(t) {
		return
	}
	if t.Key != nil && t.Key.WireTags {
		c.fault(path, "has a key with a field tagged server, private or quantize, which would make different keys equal: tag the whole map, or move the field to its values")
	}
	switch t.Kind {
	case Refused:
		c.unstorable(path, "a "+t.Go.Kind().String(), "is a %s, which cannot be copied or saved: tag the field `biota:\"-\"`, or keep it in a service", t.Go)
	case Handle:
		c.handle(path, t)
	case Def:
		if c.CatalogOf(t) == nil {
			c.fault(path, "%v", noCatalog(t).Err)
		}
	case Struct:
		c.fields(path, t)
	case Array, Slice:
		c.value(path+"[]", t.Elem)
	case Map:
		if why := keyProblem(t.Key); why != "" {
			c.unstorable(path, "a map whose key holds "+why, "has a key that holds %s, which has no stable order or equality: key it by an integer, a string or a handle", why)
		} else {
			c.value(path+"[key]", t.Key)
		}
		c.value(path+"[]", t.Elem)
	case Grid, List, SortedMap:
		if f := t.containerFault(); f != nil {
			c.faults = append(c.faults, fmt.Errorf("biota: %w", f.In(path)))
			return
		}
		if t.Key != nil {
			c.value(path+"[key]", t.Key)
		}
		c.value(path+"[]", t.Elem)
	case Pointer:
		if d := c.byType[t.Elem.Go]; d != nil && d.Role != Value {
			c.fault(path, "is a Go pointer to the object type %s: use biota.Ref[%s], or biota.Own to keep it alive", d.Name, t.Elem.Go)
			return
		}
		if !c.refuseEntryPointer(path, t) {
			c.value(path, t.Elem)
		}
	case Bool, Int, Uint, Float, Complex, Fixed, String, Time, Interface: // always allowed
	}
}

func (c *checker) fields(path string, t *Type) {
	if t.Go.PkgPath() == rootPath || t.Go.PkgPath() == rootPath+"/ptr" {
		c.fault(path, "is a %s, which is not state: tag the field `biota:\"-\"`, or keep it outside the world", t.Go)
		return
	}
	names := map[string]bool{}
	for _, f := range t.Fields {
		names[f.Name] = !f.Skip
	}
	for _, f := range t.Fields {
		at := path + "." + f.Name
		if f.fault != "" {
			c.fault(at, "%s", f.fault)
		}
		if f.Skip {
			c.skipped(at, f.goType, map[reflect.Type]bool{})
			continue
		}
		for _, old := range f.Was {
			if names[old] {
				c.fault(at, "is tagged was=%s, a duplicate name in this struct: use biota.Version and biota.Migrate to pass a name on", old)
			}
			names[old] = true
		}
		if f.Blend.On && !f.Type.canBlend(f.Blend.inRadians(), map[*Type]bool{}) {
			c.fault(at, "is a %s, which has no number to blend: remove the tag (lerp takes any real number; angle, floats and fixed.Num, and integers too with a length, as in angle=360)", f.goType)
		}
		if f.Wire.Step > 0 && !f.Type.canBlend(false, map[*Type]bool{}) {
			c.fault(at, "is a %s, which has no number to quantize: remove the tag (it takes real numbers, outside maps and containers)", f.goType)
		}
		c.value(at, f.Type)
	}
}

func (c *checker) handle(path string, t *Type) {
	switch d := c.byType[t.Target]; {
	case t.Target == nil:
	case t.Poly:
		if t.Target.Kind() != reflect.Interface {
			c.fault(path, "is an Any or AnyOwn of %s, which is not an interface: use biota.Ref or biota.Own", t.Target)
		}
	case t.Target.Kind() == reflect.Interface:
		c.fault(path, "is a Ref or Own of the interface %s: use biota.Any or biota.AnyOwn", t.Target)
	case d == nil:
		c.fault(path, "is a handle to %s, which is not registered: call biota.Register[%[1]s]", t.Target)
	case d.Role == Value:
		c.fault(path, "is a handle to the value type %s: register it with biota.Register", d.Name)
	}
}

func keyProblem(t *Type) string {
	switch t.Kind {
	case Float, Complex:
		return "a float"
	case Pointer, Refused:
		return "a pointer"
	case Interface:
		return "an interface"
	case Time:
		return "a time.Time"
	case Bool, Int, Uint, Fixed, String, Def, Handle, Array, Struct: // allowed if their parts are
	case Slice, Map, Grid, List, SortedMap: // Go allows none in a key
	}
	for _, f := range t.Fields {
		if f.Skip && f.Name != "_" {
			return "a field tagged -"
		}
	}
	for part := range t.Parts {
		if why := keyProblem(part); why != "" {
			return why
		}
	}
	return ""
}

// refusePtrOwner refuses the types of package ptr that hold a count.
func (c *checker) refusePtrOwner(path string, g reflect.Type) bool {
	name, _, _ := strings.Cut(g.Name(), "[")
	if g.Kind() == reflect.Struct && g.NumField() > 0 && g.Field(0).PkgPath == rootPath+"/ptr" && g.PkgPath() != rootPath+"/ptr" {
		c.fault(path, "is a %s, which is defined from a type of package ptr: hold a key into a ptr.Cache instead", g)
		return true
	}
	if g.PkgPath() != rootPath+"/ptr" || !slices.Contains([]string{"Shared", "NonNil", "Counted", "Pool", "Cache"}, name) {
		return false
	}
	c.fault(path, "is a ptr.%s, which a rollback would leak or free twice: hold a key into a ptr.Cache instead", name)
	return true
}

// skipped looks for ptr owners in a field that is copied shallowly. A pointer
// to a struct leads out of the world, so what that holds is not checked.
func (c *checker) skipped(path string, g reflect.Type, seen map[reflect.Type]bool) {
	if seen[g] || c.refusePtrOwner(path, g) || g.PkgPath() == rootPath+"/ptr" {
		return
	}
	seen[g] = true
	switch g.Kind() {
	case reflect.Pointer:
		if name := g.Elem().Name(); !strings.HasPrefix(name, "Pool[") && !strings.HasPrefix(name, "Cache[") {
			c.refusePtrOwner(path, g.Elem())
		}
	case reflect.Map:
		c.skipped(path+"[key]", g.Key(), seen)
		fallthrough
	case reflect.Array, reflect.Slice:
		c.skipped(path+"[]", g.Elem(), seen)
	case reflect.Struct:
		for f := range g.Fields() {
			c.skipped(path+"."+f.Name, f.Type, seen)
		}
	}
}

// ownership finds what d can own, and checks that against its rank.
func (c *checker) ownership(d *Decl, path string, t *Type) {
	if !t.Owns || c.seen[t] {
		return
	}
	c.seen[t] = t.Kind != Handle
	switch t.Kind {
	case Handle:
		d.Owns = true
		if d.Ranked {
			c.rank(d, path, t)
		}
	case Struct:
		for _, f := range t.Fields {
			if !f.Skip {
				c.ownership(d, path+"."+f.Name, f.Type)
			}
		}
	case Interface:
		for _, dynamic := range c.tagged {
			if dynamic.Owns && dynamic.Go.Implements(t.Go) {
				c.ownership(d, path+".("+c.ValueName(dynamic)+")", dynamic)
			}
		}
	case Pointer:
		c.ownership(d, path, t.Elem)
	case Array, Slice, Map:
		for part := range t.Parts {
			c.ownership(d, path+"[]", part)
		}
	case Refused, Bool, Int, Uint, Float, Complex, Fixed, String, Def, Time, Grid, List, SortedMap: // own nothing
	}
}

func (c *checker) rank(d *Decl, path string, handle *Type) {
	if handle.Poly && handle.Target.Kind() != reflect.Interface {
		return
	}
	for _, owned := range c.Objects {
		switch {
		case owned.Role == Singleton || !handle.Accepts(owned):
		case !owned.Ranked:
			c.fault(path, "owns %s, which has no rank: give it a biota.Rank above %d, or use a weak handle", owned.Name, d.Rank)
		case owned.Rank <= d.Rank:
			c.fault(path, "owns %s, whose rank %d is not above %d: raise that rank, or use a weak handle", owned.Name, owned.Rank, d.Rank)
		}
	}
}
