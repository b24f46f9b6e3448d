package savefile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/biota/biota/internal/plan"
)

// Schema is the types of a save. It does not change once [Schema.Finish] has
// returned.
type Schema struct {
	Decls   []*Decl // by name
	Objects []*Decl // those with a table, singletons included; Objects[i].Number is i+1
	Values  []*Decl // those that interfaces hold

	tagged  []*Type // T and *T for each of Values
	encoded []byte  // the schema as a file stores it
}

// Decl is a registered type.
type Decl struct {
	Name    string
	Role    plan.Role
	Version int
	Type    *Type  // Type.Decl leads back here
	Default []byte // encoded; nil if there is none
	Number  int    // in IDs for an object type; for a value type, its index in Values plus 1

	// Only a schema from [Describe] knows these.
	Plan *plan.Decl
	Old  []*Type // the input of each of Plan.Migrations
}

// Lookup returns the type that has the name, or once had it, or nil.
func (s *Schema) Lookup(name string) *Decl {
	if i, ok := slices.BinarySearchFunc(s.Decls, name, func(d *Decl, name string) int { return strings.Compare(d.Name, name) }); ok {
		return s.Decls[i]
	}
	for _, d := range s.Decls {
		if d.Plan != nil && slices.Contains(d.Plan.Was, name) {
			return d
		}
	}
	return nil
}

// DeclOf returns the type that id names, or nil.
func (s *Schema) DeclOf(id plan.ID) *Decl {
	if n := id.Number(); n >= 1 && n <= len(s.Objects) {
		return s.Objects[n-1]
	}
	return nil
}

// Tagged returns what an interface with the tag holds. Tags count from 1.
func (s *Schema) Tagged(tag int) *Type { return s.tagged[tag-1] }

// TagDecl returns the value type that a tag stands for, or points at.
func (s *Schema) TagDecl(tag int) *Decl { return s.Values[(tag-1)/2] }

// TagName returns the name of that type, after a * for a pointer.
func (s *Schema) TagName(tag int) string { return "*"[:1-tag%2] + s.TagDecl(tag).Name }

// Tag is the inverse of [Schema.TagDecl].
func (d *Decl) Tag(pointer bool) int {
	if pointer {
		return 2 * d.Number
	}
	return 2*d.Number - 1
}

// Equal reports whether the two schemas are the same in a file.
func (s *Schema) Equal(other *Schema) bool { return string(s.encoded) == string(other.encoded) }

// FormatID prints an ID as Type#slot.generation, or nil.
func (s *Schema) FormatID(id plan.ID) string {
	if d := s.DeclOf(id); d != nil {
		return id.Named(d.Name)
	}
	return id.String()
}

// SplitID parses Type#slot.generation. The generation is 0 if it is left out.
func SplitID(text string) (name string, slot, gen uint32, ok bool) {
	hash := strings.LastIndexByte(text, '#')
	if hash < 1 {
		return "", 0, 0, false
	}
	slotText, genText, hasGen := strings.Cut(text[hash+1:], ".")
	s, err := strconv.ParseUint(slotText, 10, 32)
	if err != nil || s >= plan.MaxSlots {
		return "", 0, 0, false
	}
	var g uint64
	if hasGen {
		if g, err = strconv.ParseUint(genText, 10, plan.SlotShift); err != nil || g == 0 {
			return "", 0, 0, false
		}
	}
	return text[:hash], uint32(s), uint32(g), true
}

// NewSchema sorts decls by name and numbers them. The caller then defines each
// Decl.Type, which may refer to those numbers, calls [Schema.CheckTypes], sets the
// defaults and calls [Schema.Finish].
func NewSchema(decls []*Decl) *Schema {
	s := &Schema{Decls: slices.SortedFunc(slices.Values(decls), func(a, b *Decl) int { return strings.Compare(a.Name, b.Name) })}
	for _, d := range s.Decls {
		d.Type = &Type{Decl: d}
		if d.Role == plan.Value {
			s.Values = append(s.Values, d)
			d.Number = len(s.Values)
			s.tagged = append(s.tagged, d.Type, &Type{Kind: plan.Pointer, Elem: d.Type})
		} else {
			s.Objects = append(s.Objects, d)
			d.Number = len(s.Objects)
		}
	}
	return s
}

// CheckTypes validates the types of a schema from [NewSchema], and computes their
// sizes.
func (s *Schema) CheckTypes() error {
	if len(s.Objects) > plan.MaxTypes {
		return fmt.Errorf("there are more than %d object types", plan.MaxTypes)
	}
	roots := slices.Clone(s.tagged)
	for i, d := range s.Decls {
		if !printable(d.Name) || i > 0 && s.Decls[i-1].Name == d.Name {
			return fmt.Errorf("the type name %q is not printable, or is there twice", d.Name)
		}
		if d.Version < 1 || d.Version > math.MaxInt32 {
			return fmt.Errorf("%s has the impossible version %d", d.Name, d.Version)
		}
		if k := d.Type.Kind; k == plan.Pointer || k == plan.Interface {
			return fmt.Errorf("%s is a pointer or an interface, which cannot be registered", d.Name)
		}
		roots = append(append(roots, d.Type), d.Old...)
	}
	return measure(roots)
}

// Finish validates the defaults and encodes the schema.
func (s *Schema) Finish() error {
	for _, d := range s.Decls {
		if d.Default == nil {
			continue
		}
		c := checker{schema: s, data: d.Default}
		if f := c.value(d.Type); f != nil {
			return fmt.Errorf("the default of %w", f.In(d.Name))
		}
		if len(c.data) > 0 {
			return fmt.Errorf("the default of %s has bytes left over", d.Name)
		}
	}
	var ok bool
	if s.encoded, ok = s.encode(); !ok {
		return errors.New("its types lie too deep inside one another")
	}
	return nil
}

func printable(name string) bool {
	return name != "" && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}
