// Package savefile is the binary save format, which docs/save-format.md
// specifies, and the view of a save that needs none of the game's code.
//
// A tool starts at [Read], which checks a whole file and returns a [Document]:
//
//	doc.Tables          one for each object type: Len, Live, Nth, Data
//	doc.Object(id)      a [Value], decoded on demand: Parts, Len, String, ID
//	doc.Schema.FormatID and ParseID, for Type#slot.generation
//	doc.Links()         the owners and referrers of any object
//	Diff(a, b)          field by field
//
// Package save streams a world through a [Writer] and a [Reader] instead.
// Values are in the encoding of [plan.Encoder] throughout.
package savefile
