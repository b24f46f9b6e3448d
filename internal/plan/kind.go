package plan

// Kind is the sort of data that a Type holds.
type Kind uint8

// The kinds. Numbers take their width from [Type.Width].
//
// These values can never change. They are hashed into [Schema.Fingerprint] and
// [Type.Shape], which replays store and peers exchange, so renumbering a kind
// makes every existing replay look like that of another game. A new kind takes
// the next unused number. Saves are not affected: they have codes of their own.
//
// The exhaustive linter requires a switch over a Kind to name every one, so it
// lists the places that a new kind must be added to.
const (
	Refused   Kind = 0 // a func, chan or unsafe pointer, or a pointer of identity.go
	Bool      Kind = 1
	Int       Kind = 2
	Uint      Kind = 3
	Float     Kind = 4
	Complex   Kind = 5
	Fixed     Kind = 6 // fixed.Num: an int64 with 32 bits after the point
	String    Kind = 7
	Time      Kind = 8
	Handle    Kind = 9
	Array     Kind = 10
	Struct    Kind = 11
	Slice     Kind = 12
	Map       Kind = 13
	Pointer   Kind = 14
	Interface Kind = 15
	Def       Kind = 16 // refers to a catalog's entry, and is saved as a String
	Grid      Kind = 17 // saved as a Struct of GridFields
	List      Kind = 18 // saved as a Slice
	SortedMap Kind = 19 // biota.Map, saved as a Map
)
