// Package savejson is the JSON form of a save, which docs/json.md describes. It
// converts to and from a [savefile.Document], so it needs no game.
//
// It has a parser of its own because a mistake must be reported with its line,
// column and path, and because a save may nest deeper than encoding/json allows.
//
// Reading normalizes the text (text.go), checks and indexes its syntax (syntax.go),
// gives each object a slot (slots.go) and encodes the values (readvalue.go). The forms
// that people write by hand are in keys.go, readstruct.go and readtext.go.
package savejson
