package known

import (
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// The checks do not analyze the standard library's source: its locks, pools and
// caches would drown out the findings in the game.

// IsStandard reports whether a package of the given module is in the standard library.
func IsStandard(pkgPath, module string) bool {
	first, _, _ := strings.Cut(pkgPath, "/")
	return (module == "" || module == "std" || module == "cmd") && !strings.Contains(first, ".") && first != "command-line-arguments"
}

// writers are the functions, by package, that change what their first argument
// or receiver points at. Each is matched as a prefix of "Func" or "Method".
var writers = map[string][]string{
	"bytes":          {"Write", "Reset", "Truncate", "Read", "Next"},
	"container/heap": {"Init", "Push", "Pop", "Remove", "Fix"},
	"container/list": {"Init", "Push", "Insert", "Move", "Remove"},
	"maps":           {"Copy", "DeleteFunc", "Insert"},
	"slices":         {"Sort", "Reverse", "Delete", "Insert", "Replace", "Compact"},
	"sort":           {"Sort", "Stable", "Slice", "Ints", "Strings", "Float64s"},
	"sync":           {"Store", "Swap", "CompareAnd", "LoadOrStore", "LoadAndDelete", "Delete", "Clear"},
	"sync/atomic":    {"Add", "And", "Or", "Store", "Swap", "CompareAndSwap"},
}

// WritesFirstOperand reports whether fn changes what its receiver, or else its first argument, points at.
func WritesFirstOperand(fn *types.Func) bool {
	pkg, name, method := symbol.PkgPath(fn), fn.Name(), fn.Signature().Recv() != nil
	switch {
	case IsRand(pkg) && method, pkg == "strings" && strings.HasPrefix(symbol.LocalName(fn), "Builder.Write"):
		return true
	case strings.Contains(name, "Sorted"), pkg == "bytes" && !method:
		return false
	}
	return slices.ContainsFunc(writers[pkg], func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Sorts reports whether fn sorts its first operand in place.
func Sorts(fn *types.Func) bool {
	return (strings.HasPrefix(symbol.FuncKey(fn), "slices.Sort") || symbol.PkgPath(fn) == "sort") && WritesFirstOperand(fn)
}

// ElementIterators maps the functions that return an iterator over their argument's
// elements to the path of the element: the result's index, then the yielded value's.
var ElementIterators = map[string]flow.Path{
	"slices.Values": "0/0/", "maps.Values": "0/0/", "slices.All": "0/1/", "slices.Backward": "0/1/",
}

// OnlyPrints reports whether c calls something that formats its arguments and keeps none.
func OnlyPrints(c *flow.Call) bool {
	return c.Func != nil && slices.Contains([]string{"fmt", "log", "testing"}, symbol.PkgPath(c.Func))
}

// IsRand reports whether a package is either version of math/rand.
func IsRand(pkgPath string) bool { return pkgPath == "math/rand" || pkgPath == "math/rand/v2" }

// A ZoneUse is what a function of package time does with a time's zone.
type ZoneUse uint8

// The uses of a zone. The zero ZoneUse is none.
const (
	GivesLocalZone ZoneUse = 1 << iota // its result is in this machine's zone
	KeepsZone                          // its result is in its receiver's zone
	ReadsZone                          // its result depends on its receiver's zone
)

// UseOfZone says what fn does with a time's zone.
func UseOfZone(fn *types.Func) ZoneUse {
	if symbol.PkgPath(fn) != "time" {
		return 0
	}
	switch symbol.LocalName(fn) {
	case "Unix", "UnixMilli", "UnixMicro", "Time.Local":
		return GivesLocalZone
	case "Time.Add", "Time.Round", "Time.Truncate":
		return KeepsZone
	case "Time.AddDate":
		return KeepsZone | ReadsZone
	case "Time.Date", "Time.Year", "Time.Month", "Time.Day", "Time.YearDay", "Time.Weekday", "Time.ISOWeek",
		"Time.Clock", "Time.Hour", "Time.Minute", "Time.Zone", "Time.ZoneBounds", "Time.IsDST", "Time.Location",
		"Time.Format", "Time.AppendFormat", "Time.String", "Time.GoString",
		"Time.MarshalText", "Time.AppendText", "Time.MarshalJSON", "Time.MarshalBinary", "Time.AppendBinary", "Time.GobEncode":
		return ReadsZone
	}
	return 0
}

// UnstableState says why a field of type t gives different checksums for the same
// game, and what to hold instead. Both are empty if it does not.
func UnstableState(t types.Type) (problem, advice string) {
	switch symbol.NamedKey(t) {
	case "bytes.Buffer":
		return "whose fields depend on its spare capacity, so that its checksum differs after a rollback", "hold a []byte"
	case "strings.Builder":
		return "which points at itself once it is written to, and then cannot be copied or saved", "hold a string or a []byte"
	case "hash/maphash.Hash", "hash/maphash.Seed":
		return "whose seed differs in each process", "hold a uint64 from hash/fnv"
	case "math/big.Int", "math/big.Rat", "math/big.Float":
		return "which is made of machine words, so that its checksum differs on a 32-bit machine", "hold its bytes or its text"
	}
	return "", ""
}
