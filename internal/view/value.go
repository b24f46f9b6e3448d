// Package view reads a value without knowing where it is stored, for the code
// that explains state to a person: diffs, error messages, the command line and
// the inspector.
//
// Package plan implements [Value] for a value in memory, and package savefile for
// one in a save. [Format], [Walk] and [Differ] are written once against it, so a
// new kind of field only has to present itself as one of the kinds here.
//
// Reading through a Value allocates. Copying, hashing, encoding and the test for
// equality use plan's op lists instead.
package view

import "iter"

// Kind is what a value looks like to a reader. It is never stored.
type Kind uint8

// The kinds.
const (
	Nil Kind = iota // a nil handle, slice, map, pointer or interface
	Bool
	Number // an integer, a float or a fixed.Num
	String
	Handle
	Other // any other value without parts, such as a time or a complex number
	Struct
	Array
	Slice
	Map
	Pointer
	Interface
)

// HasParts reports whether a value of the kind has fields, elements or entries.
func (k Kind) HasParts() bool { return k == Struct || k == Array || k == Slice || k == Map }

// Value is a read-only value. A method that names kinds may be called only for
// those. A nil Value stands for one that is absent.
type Value interface {
	Kind() Kind

	// Text is the exact text of a value that has no parts and is not a Pointer or
	// an Interface. For a String it is the string itself, without quotes.
	Text() string
	// Handle returns a Handle's ID, and whether it owns that object.
	Handle() (id uint64, strong bool)

	// Len counts the parts of a Struct, Array, Slice or Map.
	Len() int
	// Parts yields those parts in a fixed order, starting at an index.
	Parts(from int) iter.Seq[Part]

	// Elem is what a Pointer or an Interface leads to.
	Elem() Value
	// DynamicType is the registered name of the type in an Interface. It is empty
	// for a value that did not come from one.
	DynamicType() string

	// String is how the value appears in a path, as a map's key.
	String() string
}

// Part is a field, an element or a map's entry.
type Part struct {
	Step
	Value Value
}

// PartAt returns the value of v's part at an index, or nil if there is none.
func PartAt(v Value, index int) Value {
	for part := range v.Parts(index) {
		return part.Value
	}
	return nil
}
